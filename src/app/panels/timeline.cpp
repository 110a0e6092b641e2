#include "app/panels/timeline.h"

#include <fmt/core.h>

#include <cmath>
#include <string>

#include "app/panels/widgets.h"

namespace choron {
namespace {

constexpr ImU32 kRecordingColour = IM_COL32(196, 48, 58, 255);

void draw_record_button(Studio& studio, std::optional<double> seconds) {
    const ImU32 usual = ImGui::GetColorU32(ImGuiCol_Button);
    ImGui::PushStyleColor(ImGuiCol_Button, seconds ? kRecordingColour : usual);
    const std::string label =
        seconds ? fmt::format("Stop  {:.0f} s###record", *seconds) : "Record###record";
    if (ui::button(label.c_str(), "C: starts and stops recording to a file", ui::em(6.0F)))
        studio.toggle_recording();
    ImGui::PopStyleColor();
    ImGui::SameLine();
}

void draw_stepping(Sandbox& sandbox) {
    ImGui::PushButtonRepeat(true);
    if (ImGui::ArrowButton("back", ImGuiDir_Left)) sandbox.step_back();
    ui::tip("Left: one step back");
    ImGui::SameLine();
    ImGui::PopButtonRepeat();
    if (ui::button(sandbox.is_paused() ? "Play###play" : "Pause###play", "Space", ui::em(3.6F)))
        sandbox.toggle_pause();
    ImGui::SameLine();
    ImGui::PushButtonRepeat(true);
    if (ImGui::ArrowButton("on", ImGuiDir_Right)) sandbox.step_forward();
    ui::tip("Right: one step on");
    ImGui::PopButtonRepeat();
    ImGui::SameLine();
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
    if (ImGui::Button(label)) ImGui::OpenPopup(label);
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y - ui::em(0.3F)},
                            ImGuiCond_Always, {0.0F, 1.0F});
    ImGui::SameLine();
    return ImGui::BeginPopup(label);
}

void offer_trimming(Replay& replay) {
    if (!begin_menu("Trim")) return;
    if (ImGui::MenuItem("Start here", "I")) replay.set_first(replay.step());
    if (ImGui::MenuItem("End here", "O")) replay.set_last(replay.step());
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

void offer_keyframes(Sandbox& sandbox, Replay& replay) {
    if (!begin_menu("Keyframes")) return;
    if (ImGui::MenuItem("Keep this view here", "K")) sandbox.add_keyframe();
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
        "V: shows the keyframes' view, or else the recorded one. Steer, and you look round "
        "freely.");
    ImGui::SameLine();
}

void draw_status(std::string_view words) {
    ImGui::AlignTextToFramePadding();
    ui::dim_text(words);
}

void draw_replay_controls(Sandbox& sandbox, Replay& replay) {
    choose_speed(replay.speed);
    offer_trimming(replay);
    offer_keyframes(sandbox, replay);
    offer_following(sandbox);

    // The clock gives way to the buttons in a narrow window.
    const float buttons = ui::em(11.0F);
    if (ImGui::GetContentRegionAvail().x > buttons + ui::em(9.0F)) {
        draw_status(fmt::format("{:.2f} s  ·  step {}", replay.time(), replay.step()));
        ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - buttons);
    }
    const bool resumes =
        ui::button("Resume here", "Enter: simulates on from this moment", ui::em(7.0F));
    ImGui::SameLine();
    if (ui::button("Live", "L: goes back to where the live world was", ui::em(3.6F)))
        sandbox.go_live();
    if (resumes) sandbox.resume_here();
}

}  // namespace

float Timeline::height() {
    return std::round(ui::em(4.9F));
}

void Timeline::draw(Sandbox& sandbox, Studio& studio, const Viewport& viewport) {
    ImGui::SetNextWindowPos(ui::to_imgui(viewport.corner + Vec2(0.0, viewport.size.y())));
    ImGui::SetNextWindowSize({static_cast<float>(viewport.size.x()), height()});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0.0F);
    ImGui::Begin("timeline", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();

    const Recorder::Status recorder = sandbox.recorder.status();
    track_.draw(sandbox, recorder.recent);
    ImGui::Spacing();
    if (!sandbox.replay || recorder.seconds_in_file)
        draw_record_button(studio, recorder.seconds_in_file);
    draw_stepping(sandbox);
    if (sandbox.replay) {
        draw_replay_controls(sandbox, *sandbox.replay);
    } else {
        if (!sandbox.scene().keyframes.empty()) offer_following(sandbox);
        draw_status(recorder.seconds_in_file
                        ? "Recording to " + studio.recording_file().string()
                        : "Drag the bar to rewind. The Film panel saves what it holds.");
    }
    ImGui::End();
}

}  // namespace choron
