#include "app/panels/timeline.h"

#include <fmt/core.h>

#include <cmath>
#include <string>

#include "app/panels/hints.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kRecordingColour = IM_COL32(196, 48, 58, 255);

void draw_record_button(Controls& controls, std::optional<double> seconds) {
    const ImU32 usual = ImGui::GetColorU32(ImGuiCol_Button);
    ImGui::PushStyleColor(ImGuiCol_Button, seconds ? kRecordingColour : usual);
    const std::string label =
        seconds ? fmt::format("Stop  {:.0f} s###record", *seconds) : "Record###record";
    action_button(controls, label.c_str(), Action::kRecord, "Starts and stops recording to a file",
                  ui::em(6.0F));
    ui::mark("Record");
    ImGui::PopStyleColor();
    ImGui::SameLine();
}

void draw_step_button(Controls& controls, ImGuiDir direction, Action action) {
    ImGui::PushButtonRepeat(true);
    ImGui::PushID(direction);
    if (ImGui::ArrowButton("step", direction)) controls.perform(action);
    ImGui::PopID();
    ImGui::PopButtonRepeat();
    ui::tip(with_key(controls.keys(), action, words_for(action).label));
    ImGui::SameLine();
}

void draw_stepping(const Sandbox& sandbox, Controls& controls) {
    draw_step_button(controls, ImGuiDir_Left, Action::kStepBack);
    action_button(controls, sandbox.is_paused() ? "Play###play" : "Pause###play", Action::kPause,
                  "Pauses and plays", ui::em(3.6F));
    ImGui::SameLine();
    draw_step_button(controls, ImGuiDir_Right, Action::kStepOn);
}

void choose_speed(double& speed) {
    ImGui::SetNextItemWidth(ui::em(4.6F));
    if (ImGui::BeginCombo("##speed", fmt::format("{:g}×", speed).c_str())) {
        for (const double choice : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0}) {
            if (ImGui::Selectable(fmt::format("{:g}×", choice).c_str(), choice == speed))
                speed = choice;
        }
        ImGui::EndCombo();
    }
    ui::tip("The speed of the replay, and of films made from it");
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

/// They begin at the present view, last as long as the trimmed part, and replace all keyframes.
void offer_presets(Sandbox& sandbox, Replay& replay) {
    const Keyframe from =
        Keyframe::of(replay.recording().time_of(replay.first()), sandbox.viewpoint.view(),
                     turns_of(sandbox.viewpoint.angles));
    const double until = replay.recording().time_of(replay.last());
    const auto offer = [&](const std::string& label, const auto& make) {
        if (!ImGui::MenuItem(label.c_str(), nullptr, false, until > from.time)) return;
        replay.set_keyframes(make());
        sandbox.follow();
    };
    offer("Sweep through w", [&] { return sweep(from, until, *sandbox.status().snapshot); });
    for (const Plane plane : kAngleOrder) {
        offer("Full turn in " + ui::plane_label(plane),
              [&] { return full_turn(from, until, plane); });
    }
}

void offer_keyframes(Sandbox& sandbox, Replay& replay, const Keymap& keys) {
    if (!begin_menu("Keyframes")) return;
    if (ImGui::MenuItem("Keep this view here", keys[Action::kKeyframe].c_str()))
        sandbox.add_keyframe();
    if (ImGui::MenuItem("Remove this one", nullptr, false, replay.is_at_keyframe()))
        replay.remove_keyframe();
    if (ImGui::MenuItem("Remove all", nullptr, false, !replay.keyframes().empty()))
        replay.set_keyframes({});
    ImGui::Separator();
    offer_presets(sandbox, replay);
    ImGui::EndPopup();
}

void offer_following(Sandbox& sandbox) {
    if (ImGui::Checkbox("Follow view", &sandbox.follows_view) && sandbox.follows_view)
        sandbox.follow();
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

void draw_replay_controls(Sandbox& sandbox, Replay& replay, Controls& controls) {
    choose_speed(replay.speed);
    offer_trimming(replay, controls.keys());
    offer_keyframes(sandbox, replay, controls.keys());
    offer_following(sandbox);
    draw_status(fmt::format("{:.2f} s  ·  step {}", replay.time(), replay.step()), ui::em(11.4F));
    action_button(controls, "Resume here", Action::kResume, "Simulates on from this moment",
                  ui::em(7.0F));
    ImGui::SameLine();
    action_button(controls, "Live", Action::kGoLive, "Goes back to where the live world was",
                  ui::em(3.6F));
}

std::string timings(const Sandbox& sandbox, double frame_ms) {
    const LiveSimulation::Status& status = sandbox.status();
    if (sandbox.is_paused())
        return fmt::format("paused at {:.2f} s  ·  step {}", status.state->time,
                           status.state->step);
    const double pace = 1000.0 * status.state->settings.time_step / status.step_ms;
    const std::string words = fmt::format("frame {:.0f} ms  ·  step {:.1f} ms  ·  {:.1f} s",
                                          frame_ms, status.step_ms, status.state->time);
    return pace < 0.95 ? fmt::format("{:.0f}% speed  ·  {}", 100.0 * pace, words) : words;
}

}  // namespace

void Timeline::draw(Sandbox& sandbox, Studio& studio, Controls& controls, const Viewport& area,
                    double frame_ms) {
    ui::begin_dock("timeline", area,
                   ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    const Recorder::Status recorder = sandbox.recorder.status();
    track_.draw(sandbox, recorder.recent);
    ImGui::Spacing();
    if (!sandbox.replay || recorder.seconds_in_file)
        draw_record_button(controls, recorder.seconds_in_file);
    draw_stepping(sandbox, controls);
    if (sandbox.replay) {
        draw_replay_controls(sandbox, *sandbox.replay, controls);
    } else {
        action_button(controls, "Restart", Action::kRestart,
                      "Starts the scene again, keeping your settings and bodies");
        ImGui::SameLine();
        if (!sandbox.scene().keyframes.empty()) offer_following(sandbox);
        draw_status(recorder.seconds_in_file ? "Recording to " + studio.recording_file().string()
                                             : timings(sandbox, frame_ms));
    }
    ImGui::End();
}

}  // namespace choron
