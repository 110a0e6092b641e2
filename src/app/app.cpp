#include "app/app.h"

#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "app/panels/imgui_versions.h"

namespace choron {
namespace {

/// Where the display does not pace the frames, this does.
constexpr double kShortestFrameMs = 4.0;

/// A resting window looks this often for a saved scene file or a late step.
constexpr double kRestSeconds = 0.1;

}  // namespace

App::App(Scene scene, PreferencesFile preferences)
    : preferences_(std::move(preferences)), sandbox_(std::move(scene)) {
    sandbox_.problem = preferences_.problem;
}

void App::frame() {
    std::this_thread::sleep_for(
        std::chrono::duration<double, std::milli>(kShortestFrameMs - since_last_frame_.ms()));
    const bool waits = (is_resting() || window_.is_minimised()) && studio_.job() == nullptr;
    const std::vector<InputEvent> events = window_.take_events(waits ? kRestSeconds : 0.0);
    const double ms = std::exchange(since_last_frame_, {}).ms();
    if (!waits) frame_ms_ += 0.1 * (ms - frame_ms_);

    const bool draws = !window_.is_minimised() && (!is_resting() || !events.empty());
    if (draws) {
        window_.begin_frame(events, preferences_.values.text_size);
        desk_.arrange();
    }
    const ImGuiIO& io = ImGui::GetIO();
    for (const InputEvent& event : events)
        controls_.handle(event, viewport(), {io.WantCaptureMouse, io.WantTextInput});
    const Gesture tools = update(ms / 1000.0);
    settle(has_changed() || !events.empty());
    if (draws) {
        desk_.draw(frame_ms_);
        if (controls_.page == Page::kNone) sandbox_.attempt([&] { draw_picture(tools); });
        window_.set_vsync(studio_.job() == nullptr);
        window_.end_frame();
    }
    save_preferences();
}

Gesture App::update(double seconds) {
    Gesture tools = controls_.tools().gesture(controls_.tool_aim());
    if (sandbox_.replay)
        sandbox_.replay->editing().is_held =
            ImGui::IsAnyMouseDown() || controls_.tools().grab.hand();
    sandbox_.update(seconds, tools);
    controls_.update(seconds);
    studio_.update();
    desk_.update_tour(seconds);
    return tools;
}

bool App::has_changed() {
    const Signs now{
        sandbox_.status().snapshot, sandbox_.viewpoint.view(),    sandbox_.display,
        sandbox_.problem,           std::string(sandbox_.news()), sandbox_.question.has_value()};
    const bool is_busy = !sandbox_.is_paused() || sandbox_.is_loading() ||
                         studio_.job() != nullptr || desk_.is_busy() ||
                         (sandbox_.replay && sandbox_.replay->editing().is_busy()) ||
                         ImGui::IsAnyMouseDown() || ui::has_waiting_input();
    return std::exchange(signs_, now) != now || is_busy;
}

// The panels take a few frames to size themselves, and a tip takes a moment to appear.
void App::settle(bool is_disturbed) {
    constexpr int kFrames = 4;
    if (is_disturbed) since_change_ = {};
    calm_frames_ = is_disturbed ? 0 : std::min(calm_frames_ + 1, kFrames);
    is_resting_ = calm_frames_ == kFrames && since_change_.ms() > 700.0;
}

void App::draw_picture(Gesture tools) {
    // The guillotine's blade is the slice itself, so all that is seen lights up.
    std::vector<BodyId> lit;
    if (controls_.tools().grab.hand() && !sandbox_.replay) lit = {sandbox_.selected};
    if (controls_.tools().current() == Tool::kGuillotine && !tools.cursors.empty()) {
        for (const Body& body : sandbox_.status().state->bodies) lit.push_back(body.id);
    }

    // The system draws the pointer itself.
    if (!controls_.tools().grab.hand() || sandbox_.replay) tools.cursors.clear();
    tools.add(sandbox_.shown_gesture());

    const Viewpoint& viewpoint = sandbox_.viewpoint;
    screen_.draw({sandbox_.preview ? *sandbox_.preview : *sandbox_.status().snapshot,
                  viewpoint.frame(), viewpoint.camera(), sandbox_.display, tools, lit,
                  sandbox_.replay && !sandbox_.preview ? sandbox_.replay->original() : nullptr},
                 viewport(), preferences_.values.picture, is_resting());
}

// The window's size is taken at the end only, so that resizing does not write at every frame.
void App::save_preferences() {
    if (!is_open() && !window_.is_minimised()) preferences_.values.window = window_.size();
    sandbox_.attempt([&] { preferences_.save(); });
}

}  // namespace choron
