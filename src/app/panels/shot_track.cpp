#include "app/panels/shot_track.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr float kNameDepth = 0.5F;

/// So that the last shot can be stretched.
constexpr double kRoomAtEnd = 1.06;

/// Its end belongs to the next shot.
double last_second_of(const Shot& shot) {
    return shot.duration - 1e-6;
}

ImU32 colour_of(const Shot& shot) {
    if (shot.from == shot.to) return IM_COL32(128, 92, 160, 255);
    return std::abs(shot.speed() - 1.0) < 0.01 ? IM_COL32(66, 88, 146, 255)
                                               : IM_COL32(46, 122, 116, 255);
}

void draw_film(const TimeScale& scale, const Replay& replay) {
    const Film& film = replay.film();
    const std::optional<Film::Place> place = replay.place();
    double start = 0.0;
    for (std::size_t i = 0; const Shot& shot : film.shots) {
        const double end = start + shot.duration;
        scale.band(start, end, colour_of(shot));
        scale.band(start, end, IM_COL32(255, 255, 255, place && place->shot == i ? 70 : 18), 0.0F,
                   kNameDepth);
        scale.label(start, end, name_of(shot), IM_COL32_WHITE);
        scale.bar(end, 0.0F, 1.0F, ui::em(0.19F), ImGui::GetColorU32(ImGuiCol_WindowBg));
        start = end;
        ++i;
    }
    if (const std::optional<double> time = replay.film_time()) scale.playhead(*time, true);
    for (std::size_t i = 0; i < film.shots.size(); ++i) {
        for (const Keyframe& key : film.shots[i].keyframes)
            scale.diamond(film.start_of(i) + std::min(key.time, film.shots[i].duration), 0.76F,
                          ui::kGold);
    }
}

}  // namespace

std::string name_of(const Shot& shot) {
    std::string name = shot.from == shot.to ? "hold" : fmt::format("{:.2g}×", shot.speed());
    if (!shot.captions.empty())
        name += "  " + shot.captions.front().text.substr(0, shot.captions.front().text.find('\n'));
    return name;
}

void ShotTrack::draw(Replay& replay) {
    ImGui::InvisibleButton("shots", {std::max(1.0F, ui::share_of_line(1)), ui::em(2.0F)});
    ui::mark("shots");
    if (!ImGui::IsItemActive()) length_ = kRoomAtEnd * replay.film().duration();
    const TimeScale scale(length_);
    if (ImGui::IsItemActivated() || !ImGui::IsItemActive()) held_ = pointed(replay.film(), scale);
    if (ImGui::IsItemActive() && held_.shot < replay.film().shots.size()) drag(replay, scale);
    if (ImGui::IsItemHovered() && held_.part == Part::kEnd)
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    scale.band(0.0, length_, ui::kWell);
    draw_film(scale, replay);
    ui::tip(
        "The film. Drag a shot by its name to move it, or by its end to stretch it. Drag below the "
        "names to scrub.");
}

ShotTrack::Target ShotTrack::pointed(const Film& film, const TimeScale& scale) {
    const double time = scale.pointed_time();
    const bool is_on_names = scale.pointed_depth() < kNameDepth;
    const std::size_t under = film.at(time).shot;
    Target target{is_on_names ? Part::kName : Part::kPlayhead, under};
    for (std::size_t i = 0; i < film.shots.size(); ++i) {
        const Shot& shot = film.shots[i];
        const double own_time = time - film.start_of(i);
        if (is_on_names && std::abs(own_time - shot.duration) < scale.pick_radius())
            target = {Part::kEnd, i};
        for (std::size_t k = 0; !is_on_names && k < shot.keyframes.size(); ++k) {
            const bool is_near = std::abs(own_time - std::min(shot.keyframes[k].time,
                                                              shot.duration)) < scale.pick_radius();
            if (is_near && (target.part != Part::kKeyframe || i == under))
                target = {Part::kKeyframe, i, k};
        }
    }
    return target;
}

void ShotTrack::drag(Replay& replay, const TimeScale& scale) {
    Film& film = replay.film();
    const double time = scale.pointed_time();
    if (held_.part == Part::kPlayhead) return replay.seek_film(time);

    const bool is_dragging = ImGui::IsMouseDragging(ImGuiMouseButton_Left);
    Shot& shot = film.shots[held_.shot];
    double own_time = time - film.start_of(held_.shot);
    if (held_.part == Part::kEnd && is_dragging)
        stretch(shot, std::max(0.1, std::round(10.0 * own_time) / 10.0));
    if (held_.part == Part::kKeyframe && held_.keyframe < shot.keyframes.size()) {
        if (is_dragging)
            move_keyframe(shot.keyframes, held_.keyframe, std::clamp(own_time, 0.0, shot.duration),
                          scale.pick_radius());
        own_time = shot.keyframes[held_.keyframe].time;
    }
    own_time = std::clamp(own_time, 0.0, last_second_of(shot));

    // It changes places once the pointer is past the other's middle, and so does not change back.
    const auto [other, into] = film.at(time);
    if (held_.part == Part::kName && is_dragging && other != held_.shot &&
        (other > held_.shot) == (2.0 * into > film.shots[other].duration))
        move_shot(film, std::exchange(held_.shot, other), other);
    replay.seek_film(film.start_of(held_.shot) + own_time);
}

}  // namespace choron
