#include "snapshot/keyframes.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

namespace choron {
namespace {

constexpr double kFullTurn = radians(360.0);

/// The numbers that a path interpolates. The turns' angles come after these.
enum Channel : std::uint8_t {
    kOffset,
    kPivot,
    kTarget = kPivot + 4,
    kHeading = kTarget + 3,
    kPitch,
    kLogDistance,
    kFov,
    kFirstAngle
};

/// A list of planes in which every keyframe's own can be found in order. The longest lists go in
/// first, so that the others find their planes there already.
std::vector<Plane> common_planes(const Keyframes& keyframes) {
    std::multimap<std::size_t, const Keyframe*, std::greater<>> by_length;
    for (const Keyframe& key : keyframes) by_length.emplace(key.turns.size(), &key);
    std::vector<Plane> planes;
    for (const auto& [length, key] : by_length) {
        auto next = planes.begin();
        for (const Turn& turn : key->turns) {
            const auto found = std::find(next, planes.end(), turn.plane);
            next = 1 + (found != planes.end() ? found : planes.insert(next, turn.plane));
        }
    }
    return planes;
}

Eigen::ArrayXd channels_of(const Keyframe& key, const std::vector<Plane>& planes) {
    const Camera camera = key.camera.value_or(Camera());
    const Vec3 arm = camera.eye - camera.target;
    const Bearing bearing = Bearing::of(arm);
    Eigen::ArrayXd channels = Eigen::ArrayXd::Zero(kFirstAngle + std::ssize(planes));
    channels.head<kFirstAngle>() << key.offset, key.pivot, camera.target, bearing.heading,
        bearing.pitch, std::log(arm.norm()), camera.fov;

    auto next = planes.begin();
    for (const Turn& turn : key.turns) {
        next = std::find(next, planes.end(), turn.plane);
        channels[kFirstAngle + (next++ - planes.begin())] = turn.angle;
    }
    return channels;
}

View view_of(const Eigen::ArrayXd& channels, const std::vector<Plane>& planes) {
    View view{.pivot = channels.segment<4>(kPivot), .offset = channels[kOffset]};
    for (int i = 0; i < std::ssize(planes); ++i) {
        view.rotation = plane_rotation(planes[i], channels[kFirstAngle + i]) * view.rotation;
    }
    const Vec3 direction = Bearing{channels[kHeading], channels[kPitch]}.direction();
    const Vec3 target = channels.segment<3>(kTarget);
    view.camera = {target + std::exp(channels[kLogDistance]) * direction, target, channels[kFov]};
    return view;
}

/// The slope at a keyframe, from those of the chords either side: their harmonic mean, or zero
/// where the value turns back.
Eigen::ArrayXd slope_between(const Eigen::ArrayXd& before, const Eigen::ArrayXd& after) {
    return (before * after > 0.0).select(2.0 * before * after / (before + after), 0.0);
}

}  // namespace

Mat4 rotation_of(std::span<const Turn> turns) {
    Mat4 rotation = Mat4::Identity();
    for (const Turn& turn : turns) rotation = plane_rotation(turn.plane, turn.angle) * rotation;
    return rotation;
}

std::vector<Turn> turns_of(const Bivector& angles, std::span<const Turn> before) {
    Bivector old = Bivector::Zero();
    for (const Turn& turn : before) old[turn.plane] += turn.angle;
    std::vector<Turn> turns;
    for (const Plane plane : std::views::reverse(kAngleOrder)) {
        const double laps = std::round((old[plane] - angles[plane]) / kFullTurn);
        turns.push_back({plane, angles[plane] + laps * kFullTurn});
    }
    return turns;
}

Keyframe Keyframe::of(double time, const View& view) {
    return of(time, view, turns_of(angles_from_rotation(view.rotation)));
}

Keyframe Keyframe::of(double time, const View& view, std::vector<Turn> turns) {
    return {time, std::move(turns), view.pivot, view.offset, view.camera};
}

View view_at(const Keyframes& keyframes, double time) {
    const auto after = std::ranges::upper_bound(keyframes, time, {}, &Keyframe::time);
    if (after == keyframes.begin()) return after->view();
    if (after == keyframes.end()) return keyframes.back().view();

    // The stretch that holds the time, and the keyframe beyond each end if there is one.
    const auto before = after - 1;
    const auto first = before == keyframes.begin() ? before : before - 1;
    const auto last = after + 1 == keyframes.end() ? after : after + 1;
    const std::vector<Plane> planes = common_planes(keyframes);
    std::vector<Eigen::ArrayXd> values{channels_of(*first, planes)};
    std::vector<Eigen::ArrayXd> chords;
    for (auto key = first; key != last; ++key) {
        Eigen::ArrayXd change = channels_of(key[1], planes) - values.back();
        change[kHeading] = std::remainder(change[kHeading], kFullTurn);
        values.emplace_back(values.back() + change);
        chords.emplace_back(change / (key[1].time - key->time));
    }

    // The cubic Hermite curve with the slopes m0 and m1 at its ends, as a departure from its chord:
    // y0 + span s (chord + (1 - s) ((1 - s) (m0 - chord) - s (m1 - chord))).
    const Eigen::ArrayXd& chord = chords[before - first];
    const double span = after->time - before->time;
    const double s = (time - before->time) / span;
    const Eigen::ArrayXd bend = (1.0 - s) * (slope_between(chords.front(), chord) - chord) -
                                s * (slope_between(chord, chords.back()) - chord);
    View view = view_of(values[before - first] + span * s * (chord + (1.0 - s) * bend), planes);
    if (before->camera == after->camera) view.camera = before->camera;
    return view;
}

Keyframes sweep(Keyframe from, double until, const Snapshot& bodies) {
    const Mat4 to_view = from.view().rotation.transpose();
    Box box;
    for (const Snapshot::Piece& piece : bodies.pieces) {
        box.add(Points(to_view * (piece.positions.colwise() - from.pivot)));
    }
    if (bodies.pieces.empty()) box = {-Vec4::Ones(), Vec4::Ones()};
    const double margin = 0.02 * box.size().w();

    Keyframe to = from;
    to.time = until;
    from.offset = box.min.w() - margin;
    to.offset = box.max.w() + margin;
    return {from, to};
}

Keyframes full_turn(const Keyframe& from, double until, Plane plane) {
    Keyframe to = from;
    to.time = until;
    const auto own = std::ranges::find(to.turns, plane, &Turn::plane);
    (own != to.turns.end() ? *own : to.turns.emplace_back(Turn{plane, 0.0})).angle += kFullTurn;
    return {from, to};
}

}  // namespace choron
