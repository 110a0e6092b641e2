#include "app/panels/timeline.h"

#include <fmt/core.h>

#include <cmath>
#include <string>

#include "app/panels/hints.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kRecordingColour = IM_COL32(196, 48, 58, 255);

void draw_record_button(Actions& actions, std::optional<double> seconds) {
    const ImU32 usual = ImGui::GetColorU32(ImGuiCol_Button);
    ImGui::PushStyleColor(ImGuiCol_Button, seconds ? kRecordingColour : usual);
    const std::string label =
        seconds ? fmt::format("Stop  {:.0f} s###record", *seconds) : "Record###record";
    action_button(actions, label.c_str(), Action::kRecord, "Starts and stops recording to a file",
                  ui::em(6.0F));
    ui::mark("Record");
    ImGui::PopStyleColor();
    ImGui::SameLine();
}

void draw_step_button(Actions& actions, ImGuiDir direction, Action action) {
    ImGui::PushButtonRepeat(true);
    ImGui::PushID(direction);
    if (ImGui::ArrowButton("step", direction)) actions.request(action);
    ImGui::PopID();
    ImGui::PopButtonRepeat();
    ui::tip(with_key(actions.keys(), action, words_for(action).label));
    ImGui::SameLine();
}

void draw_stepping(const Session& session, Actions& actions) {
    draw_step_button(actions, ImGuiDir_Left, Action::kStepBack);
    action_button(actions, session.is_paused() ? "Play###play" : "Pause###play", Action::kPause,
                  "Pauses and plays", ui::em(3.6F));
    ImGui::SameLine();
    draw_step_button(actions, ImGuiDir_Right, Action::kStepOn);
}

void choose_speed(Session& session, const Keymap& keys) {
    ImGui::SetNextItemWidth(ui::em(4.9F));
    const bool is_open =
        ImGui::BeginCombo("##speed", fmt::format("{:g}×", session.speed()).c_str());
    if (is_open) {
        for (const double choice : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0}) {
            const std::string label = fmt::format("{:g}×", choice);
            if (ImGui::Selectable(label.c_str(), choice == session.speed()))
                session.set_speed(choice);
            ui::mark(label);
        }
        ImGui::EndCombo();
    }
    ui::mark("Speed");
    ui::tip(with_key(keys, Action::kSlowMotion, "Slow motion. Films take this speed too."));
    ImGui::SameLine();
}

/// A button that opens a menu. Call `ImGui::EndPopup` if it returns true.
bool begin_menu(const char* label) {
    if (ui::button(label, "")) ImGui::OpenPopup(label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - ui::em(0.3F)},
                            ImGuiCond_Always, {0.0F, 1.0F});
    ImGui::SameLine();
    return ImGui::BeginPopup(label);
}

void offer_trimming(Replay& replay, const Keymap& keys) {
    if (!begin_menu("Trim")) return;
    if (ImGui::MenuItem("Start here", keys[Action::kTrimStart].c_str()))
        replay.set_first(replay.step());
    if (ImGui::MenuItem("End here", keys[Action::kTrimEnd].c_str())) replay.set_last(replay.step());
    if (ImGui::MenuItem("Keep it all")) {
        replay.set_first(0);
        replay.set_last(replay.recording().last_step());
    }
    ImGui::EndPopup();
}

/// They begin at the present view, last as long as the shot or the trimmed part, and replace its
/// keyframes.
void offer_presets(Viewer& viewer, Replay& replay) {
    const Keyframe from = Keyframe::of(replay.keyframe_span().first, viewer.viewpoint.view(),
                                       turns_of(viewer.viewpoint.angles));
    const double until = replay.keyframe_span().second;
    const auto offer = [&](const std::string& label, const auto& make) {
        if (!ui::menu_item(label.c_str(), "", until > from.time)) return;
        replay.keyframes() = make();
        viewer.follow();
    };
    offer("Sweep through w", [&] { return sweep(from, until, replay.snapshot()); });
    for (const Plane plane : kAngleOrder) {
        offer("Full turn in " + ui::plane_label(plane),
              [&] { return full_turn(from, until, plane); });
    }
}

void offer_keyframes(Viewer& viewer, Replay& replay, Actions& actions) {
    if (!begin_menu("Keyframes")) return;
    if (ImGui::MenuItem("Keep this view here", actions.keys()[Action::kKeyframe].c_str()))
        actions.request(Action::kKeyframe);
    if (ImGui::MenuItem("Remove this one", nullptr, false, replay.is_at_keyframe()))
        replay.remove_keyframe();
    if (ImGui::MenuItem("Remove all", nullptr, false, !replay.keyframes().empty()))
        replay.keyframes().clear();
    ImGui::Separator();
    offer_presets(viewer, replay);
    ImGui::EndPopup();
}

void offer_following(Viewer& viewer) {
    if (bool follows = viewer.is_following(); ImGui::Checkbox("Follow view", &follows))
        follows ? viewer.follow() : viewer.look_round();
    ui::tip(
        "Shows the keyframes' view, or else the recorded one. Steer, and you look round "
        "freely.");
    ImGui::SameLine();
}

/// At the line's right end, with so much room after it. It gives way in a narrow window.
void draw_status(const std::string& words, float room_after = 0.0F) {
    const float width = ImGui::CalcTextSize(words.c_str()).x + room_after;
    if (ImGui::GetContentRegionAvail().x < width) return;
    ImGui::SetCursorPosX(ImGui::GetWindowContentRegionMax().x - width);
    ImGui::AlignTextToFramePadding();
    ui::dim_text(words);
    ImGui::SameLine();
}

void draw_replay_controls(Viewer& viewer, Replay& replay, Actions& actions) {
    choose_speed(replay, actions.keys());
    offer_trimming(replay, actions.keys());
    offer_keyframes(viewer, replay, actions);
    offer_following(viewer);
    const std::optional<double> film_time = replay.film_time();
    draw_status(film_time ? fmt::format("{:.2f} s of film", *film_time)
                          : fmt::format("{:.2f} s  ·  step {}", replay.time(), replay.step()),
                ui::em(11.4F));
    action_button(actions, "Resume here", Action::kResume, "Simulates on from this moment",
                  ui::em(7.0F));
    ImGui::SameLine();
    action_button(actions, "Live", Action::kGoLive, "Goes back to where the live world was",
                  ui::em(3.6F));
}

std::string timings(const LiveSession& live, double frame_ms) {
    const Session::Status& status = live.status();
    if (!status.slow_work.empty()) return status.slow_work;
    if (live.is_at_set_up()) return "at the set-up";
    if (live.is_paused())
        return fmt::format("paused at {:.2f} s  ·  step {}", status.state->time,
                           status.state->step);
    const double pace = 1000.0 * status.state->settings.time_step / status.step_ms;
    const std::string words = fmt::format("frame {:.0f} ms  ·  step {:.1f} ms  ·  {:.1f} s",
                                          frame_ms, status.step_ms, status.state->time);
    return pace < 0.95 * live.speed() ? fmt::format("{:.0f}% speed  ·  {}", 100.0 * pace, words)
                                      : words;
}

}  // namespace

void Timeline::draw(const ToolContext& context, const Exporter& exporter, Actions& actions,
                    const Viewport& area, double frame_ms) {
    ui::begin_dock("timeline", area,
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    Sessions& sessions = context.sessions;
    const Recorder::Status recorder = sessions.live().recorder().status();
    track_.draw(sessions, recorder.recent);
    if (Replay* replay = sessions.replay(); replay != nullptr && !replay->film().shots.empty())
        shots_.draw(*replay);
    ImGui::Spacing();
    if (sessions.replay() == nullptr || recorder.seconds_in_file)
        draw_record_button(actions, recorder.seconds_in_file);
    draw_stepping(sessions.current(), actions);
    if (Replay* replay = sessions.replay()) {
        draw_replay_controls(context.viewer, *replay, actions);
    } else {
        LiveSession& live = sessions.live();
        action_button(actions, "Restart", Action::kRestart, "Goes back to the set-up");
        ImGui::SameLine();
        choose_speed(live, actions.keys());
        if (live.authored_view()) offer_following(context.viewer);
        draw_status(recorder.seconds_in_file ? "Recording to " + exporter.recording_file().string()
                                             : timings(live, frame_ms));
    }
    ImGui::End();
}

}  // namespace choron
