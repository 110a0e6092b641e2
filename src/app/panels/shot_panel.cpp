#include "app/panels/shot_panel.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/panels/fields.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ui::Field kSecondsField{0.01, "%.2f s"};

/// In the live world, they rewind first.
void offer_shots(Sessions& sessions, Viewer& viewer) {
    const Keyframe view =
        Keyframe::of(0.0, viewer.viewpoint.view(), turns_of(viewer.viewpoint.angles));
    const ui::NarrowFields narrow;
    const float width = ui::share_of_line(4);
    const auto offer = [&](const char* label, std::string_view tip, const auto& add) {
        const bool is_chosen = ui::button(label, tip, width);
        ImGui::SameLine();
        if (is_chosen) sessions.rewind();
        Replay* replay = sessions.replay();
        if (!is_chosen || replay == nullptr || replay->film().shots.size() + 3 > Shot::kMost)
            return;
        const double time = replay->enter_film();
        replay->seek_film(replay->film().start_of(add(*replay, time)));
        viewer.follow();
    };
    offer("Hold",
          "Time stands still here for three seconds. Give it keyframes, and the slice moves.",
          [&](Replay& replay, double time) { return add_hold(replay.film(), time, view); });
    offer("Slow", "The next second plays at a quarter of its speed.",
          [&](Replay& replay, double time) { return add_slow_motion(replay.film(), time); });
    offer("Again", "The last two seconds play again, from the view that you have now.",
          [&](Replay& replay, double time) { return add_replay(replay.film(), time, view); });
    offer("Split", "Divides the film here, so that each part can have its own caption.",
          [&](Replay& replay, double time) { return split(replay.film(), time); });
    ImGui::NewLine();
}

void edit_timing(Shot& shot, double end) {
    const bool is_hold = shot.from == shot.to;
    if (ui::number_row("From", shot.from, kSecondsField, "Its first second of the recording")) {
        shot.from = std::clamp(shot.from, 0.0, end);
        shot.to = is_hold ? shot.from : std::max(shot.to, shot.from);
    }
    if (ui::number_row("To", shot.to, kSecondsField,
                       "Its last. If they are the same, it is a hold."))
        shot.to = std::max(shot.from, std::min(shot.to, end));
    if (double duration = shot.duration;
        ui::number_row("Lasts", duration, kSecondsField, "Its length in the film"))
        stretch(shot, std::min(duration, 3600.0));
    if (!is_hold && ui::number_row("Ramps", shot.ramp, kSecondsField,
                                   "How long it takes to slow down, and to speed up again"))
        shot.ramp = std::max(shot.ramp, 0.0);
}

void edit_mode(Shot& shot) {
    std::vector<std::string_view> names{"as the rest"};
    names.insert(names.end(), kViewModeNames.begin(), kViewModeNames.end());
    std::size_t index = shot.mode ? static_cast<std::size_t>(*shot.mode) + 1 : 0;
    if (ui::choice_row("Seen as", index, names))
        shot.mode = index == 0 ? std::nullopt : std::optional(static_cast<ViewMode>(index - 1));
}

/// Returns whether it is to be removed.
bool edit_caption(Caption& caption, double duration, const State& state) {
    ImGui::SetNextItemWidth(-ui::em(1.9F));
    ui::text_field("Caption", caption.text);
    ImGui::SameLine();
    const bool is_removed = ui::toggle("×", false, "Removes it", ui::share_of_line(1));

    const ui::NarrowFields narrow;
    ImGui::SetNextItemWidth(ui::em(3.8F));
    if (ui::number("Caption start", caption.start, kSecondsField))
        caption.start = std::clamp(caption.start, 0.0, std::min(caption.end, duration));
    ui::tip("When it appears, from the shot's start");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ui::em(3.8F));
    if (double end = std::min(caption.end, duration); ui::number("Caption end", end, kSecondsField))
        caption.end = end < duration ? std::max(end, caption.start) : Caption().end;
    ui::tip("When it goes");

    std::vector<std::string_view> places{"under the picture"};
    std::size_t place = 0;
    for (const Body& body : state.bodies) {
        if (body.name == caption.body && !body.name.empty()) place = places.size();
        places.push_back(body.name);
    }
    ui::same_line_shared();
    if (ui::choice("Caption place", place, places)) caption.body = place == 0 ? "" : places[place];
    ui::tip("Or on a body, which it follows");
    return is_removed;
}

void edit_shot(Replay& replay, std::size_t index) {
    std::vector<Shot>& shots = replay.film().shots;
    Shot& shot = shots[index];
    ui::heading(fmt::format("Shot {} of {}", index + 1, shots.size()));
    ImGui::PushID(static_cast<int>(index));
    edit_timing(shot, replay.recording().duration());
    edit_mode(shot);
    for (std::size_t i = 0; i < shot.captions.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        if (edit_caption(shot.captions[i], shot.duration, replay.state()))
            shot.captions.erase(shot.captions.begin() + static_cast<std::ptrdiff_t>(i));
        ImGui::PopID();
    }
    ImGui::PopID();
    if (ui::button("Add a caption", "", ui::share_of_line(2)))
        shot.captions.push_back({"Your words"});
    ImGui::SameLine();
    if (ui::button("Remove the shot", "", ui::share_of_line(1)))
        shots.erase(shots.begin() + static_cast<std::ptrdiff_t>(index));
}

void offer_keeping(Replay& replay, SceneEditor& editor, Messages& messages) {
    if (!ui::button("Keep the shots in the scene",
                    "They are saved with it, and choron render makes the same film of it.",
                    ui::share_of_line(1)))
        return;
    const std::optional<Film> film = replay.film_for_scene();
    if (!film)
        return messages.complain(
            "These shots span a restart or a pause, so only a recording can keep them.");
    editor.submit("shots", [own = *film](Transaction& edit) { set_film(edit, own); });
    replay.mark_film_saved();
    messages.announce(
        "The scene has these shots now. What you did with the tools is only in a recording.");
}

}  // namespace

void draw_shots(const ToolContext& context, Exporter& exporter, Messages& messages) {
    const Film& scripted = context.sessions.live().scene().film;
    if (context.sessions.replay() == nullptr && !scripted.shots.empty() &&
        ui::button("Play the scene's film", "Runs the scene, and puts its shots on the timeline",
                   ui::share_of_line(1)))
        exporter.rehearse();
    ui::heading("Add a shot at the playhead");
    offer_shots(context.sessions, context.viewer);
    Replay* replay = context.sessions.replay();
    if (replay == nullptr) return;
    if (const std::optional<Film::Place> place = replay->place()) edit_shot(*replay, place->shot);
    if (replay->recording().file.empty() &&
        !(replay->film().shots.empty() && scripted.shots.empty()))
        offer_keeping(*replay, context.editor, messages);
}

}  // namespace choron
