#include "app/sessions/montage.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace choron {
namespace {

constexpr double kHoldSeconds = 3.0;
constexpr double kSlowedSeconds = 1.0;
constexpr double kSlowSpeed = 0.25;
constexpr double kReplayedSeconds = 2.0;

bool is_plain(const Shot& shot) {
    return shot.ramp == 0.0 && shot.keyframes.empty() && shot.captions.empty();
}

double simulated_at_cut(const Film& film, std::size_t cut) {
    return cut > 0 ? film.shots[cut - 1].to : film.shots.front().from;
}

std::size_t insert(Film& film, std::size_t cut, Shot shot) {
    film.shots.insert(film.shots.begin() + static_cast<std::ptrdiff_t>(cut), std::move(shot));
    return cut;
}

}  // namespace

void insert_keyframe(Keyframes& keyframes, double time, const View& view, const Bivector& angles,
                     double tolerance) {
    std::erase_if(keyframes,
                  [&](const Keyframe& key) { return std::abs(key.time - time) < tolerance; });
    const auto next = std::ranges::upper_bound(keyframes, time, {}, &Keyframe::time);
    const auto neighbour = next == keyframes.begin() ? next : next - 1;
    const std::vector<Turn> turns =
        turns_of(angles, neighbour == keyframes.end() ? std::vector<Turn>() : neighbour->turns);
    for (Keyframe& key : keyframes) key.camera = key.camera ? key.camera : view.camera;
    keyframes.insert(next, Keyframe::of(time, view, turns));
}

void move_keyframe(Keyframes& keyframes, std::size_t index, double time, double gap) {
    const double own = keyframes[index].time;
    if (index > 0) time = std::max(time, std::min(own, keyframes[index - 1].time + gap));
    if (index + 1 < keyframes.size())
        time = std::min(time, std::max(own, keyframes[index + 1].time - gap));
    keyframes[index].time = time;
}

void stretch(Shot& shot, double duration) {
    const double old = std::exchange(shot.duration, std::max(duration, Shot::kShortest));
    const double factor = shot.duration / old;
    for (Keyframe& key : shot.keyframes) key.time *= factor;
    for (Caption& caption : shot.captions) {
        caption.start *= factor;
        caption.end *= factor;
    }
}

void move_shot(Film& film, std::size_t from, std::size_t to) {
    Shot shot = film.shots[from];
    film.shots.erase(film.shots.begin() + static_cast<std::ptrdiff_t>(from));
    insert(film, to, std::move(shot));
}

std::size_t split(Film& film, double time) {
    const auto [index, own_time] = film.at(time);
    Shot& head = film.shots[index];
    if (own_time < Shot::kShortest) return index;
    if (!is_plain(head) || own_time > head.duration - Shot::kShortest) return index + 1;
    Shot tail = head;
    tail.from = head.to = head.simulated_at(own_time);
    tail.duration -= own_time;
    head.duration = own_time;
    return insert(film, index + 1, std::move(tail));
}

std::size_t add_hold(Film& film, double time, const Keyframe& view) {
    const std::size_t cut = split(film, time);
    const double now = simulated_at_cut(film, cut);
    return insert(film, cut,
                  {.from = now, .to = now, .duration = kHoldSeconds, .keyframes = {view}});
}

std::size_t add_slow_motion(Film& film, double time) {
    const std::size_t cut = std::min(split(film, time), film.shots.size() - 1);
    if (const double speed = film.shots[cut].speed(); speed > 0.0)
        split(film, film.start_of(cut) +
                        std::min(kSlowedSeconds / speed, film.shots[cut].duration - 1e-6));
    Shot& shot = film.shots[cut];
    if (shot.to == shot.from) return cut;
    shot.ramp = 0.25 * std::min(kSlowedSeconds, shot.to - shot.from);
    stretch(shot, Shot::at_speed(shot.from, shot.to, kSlowSpeed, shot.ramp).duration);
    return cut;
}

std::size_t add_replay(Film& film, double time, const Keyframe& view) {
    const std::size_t cut = split(film, time);
    const auto [start, end] = film.span();
    const double from = std::max(start, simulated_at_cut(film, cut) - kReplayedSeconds);
    Shot shot = Shot::at_speed(
        from, std::min(end, cut > 0 ? simulated_at_cut(film, cut) : from + kReplayedSeconds), 1.0);
    shot.keyframes = {view};
    return insert(film, cut, std::move(shot));
}

}  // namespace choron
