#include "app/app.h"

#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "app/depth_range.h"
#include "app/panels/imgui_versions.h"

namespace choron {
namespace {

/// Where the display does not pace the frames, this does.
constexpr double kShortestFrameMs = 4.0;

/// A resting window looks this often for a saved scene file or a late step.
constexpr double kRestSeconds = 0.1;

}  // namespace

App::App(Document document, PreferencesFile preferences)
    : preferences_(std::move(preferences)),
      viewer_(document.scene()),
      sessions_(std::move(document), viewer_, messages_) {
    if (!preferences_.problem.empty()) messages_.complain(preferences_.problem);
}

void App::frame() {
    std::this_thread::sleep_for(
        std::chrono::duration<double, std::milli>(kShortestFrameMs - since_last_frame_.ms()));
    const bool waits = (is_resting() || window_.is_minimised()) && exporter_.job() == nullptr;
    const std::vector<InputEvent> events = window_.take_events(waits ? kRestSeconds : 0.0);
    const double ms = std::exchange(since_last_frame_, {}).ms();
    if (!waits) frame_ms_ += 0.1 * (ms - frame_ms_);

    const bool draws = !window_.is_minimised() && (!is_resting() || !events.empty());
    if (draws) {
        window_.begin_frame(events, preferences_.values.text_size);
        ui_.arrange();
    }
    const ImGuiIO& io = ImGui::GetIO();
    for (const InputEvent& event : events) {
        messages_.attempt(
            [&] { controls_.handle(event, viewport(), {io.WantCaptureMouse, io.WantTextInput}); });
    }
    ToolPreview tool = update(ms / 1000.0);
    settle(has_changed() || !events.empty());

    if (draws) {
        ui_.draw(frame_ms_);
        if (actions_.page == Page::kNone) messages_.attempt([&] { draw_picture(std::move(tool)); });
        window_.set_vsync(exporter_.job() == nullptr);
        window_.end_frame();
    }
    window_.set_title(files_.title() + " - Choron");
    save_preferences();
}

ToolPreview App::update(double seconds) {
    const bool is_held =
        ImGui::IsAnyItemActive() || ImGui::IsAnyMouseDown() || controls_.is_using_tool();
    actions_.update();
    messages_.attempt([&] { tools_.update(seconds); });
    if (Replay* replay = sessions_.replay()) replay->is_held = is_held;
    editor_.update(is_held);
    if (is_open()) files_.update(is_held);
    exporter_.update();

    ToolPreview tool = tools_.current().preview(controls_.tool_aim());
    sessions_.update(seconds, tool.gesture);
    messages_.update(seconds);
    follow_document();

    // A held body comes along with the view, which therefore must not go after it.
    Viewpoint& viewpoint = viewer_.viewpoint;
    viewpoint.focus = tools_.current().hand() ? std::nullopt
                                              : focus_on(selection_.active(),
                                                         sessions_.current().snapshot(), viewpoint);
    return tool;
}

void App::follow_document() {
    const LiveSession& live = sessions_.live();
    if (std::exchange(document_, live.opened()) != live.opened()) {
        selection_ = {};
        lesson_ = {};
        preferences_.values.has_seen_tour = true;
        tools_.choose(live.scene().start.bodies.empty() ? "add" : "grab");
    }
    if (controls_.is_using_tool() && !tools_.current().hand()) return;  // a stroke ends first
    if (sessions_.replay() != nullptr) return;
    const Lesson::Task* task = lesson_.update(live.scene(), live, viewer_);
    if (task != nullptr && !task->tool.empty())
        messages_.attempt([&] { tools_.choose(task->tool); });
}

bool App::has_changed() {
    const Session& session = sessions_.current();
    const RedrawKey now{
        session.status().snapshot, viewer_.viewpoint.view(),      viewer_.display,
        messages_.problem(),       std::string(messages_.news()), messages_.question().has_value()};
    const bool is_busy = session.is_busy() || files_.loader().is_busy() || editor_.is_busy() ||
                         exporter_.job() != nullptr || tools_.current().is_busy() ||
                         ui_.is_busy() || ImGui::IsAnyMouseDown() || ui::has_waiting_input();
    return std::exchange(drawn_, now) != now || is_busy;
}

// The panels take a few frames to size themselves, and a tip takes a moment to appear.
void App::settle(bool is_disturbed) {
    constexpr int kFrames = 4;
    if (is_disturbed) since_change_ = {};
    calm_frames_ = is_disturbed ? 0 : std::min(calm_frames_ + 1, kFrames);
    is_resting_ = calm_frames_ == kFrames && since_change_.ms() > 700.0;
}

void App::draw_picture(ToolPreview tool) {
    const Session& session = sessions_.current();
    if (!tools_.current().hand()) tool.gesture.cursors.clear();  // the system draws the pointer
    tool.gesture.add(session.gesture());
    const std::shared_ptr<const Snapshot> stand_in = ui_.preview() ? ui_.preview() : tool.world;
    const Snapshot* ghost = tool.ghost ? tool.ghost.get() : session.original();
    Display display = session.shown_as(viewer_.display);
    if (display.backdrop == Backdrop::kTransparent) display.backdrop = Backdrop::kWhite;
    screen_.is_framed = exporter_.shows_frame;
    screen_.draw(
        {.snapshot = stand_in ? *stand_in : session.snapshot(),
         .frame = viewer_.viewpoint.frame(),
         .camera = viewer_.viewpoint.camera(),
         .display = display,
         .gesture = tool.gesture,
         .highlighted = tool.lit,
         .comparison = stand_in ? nullptr : ghost,
         .annotations = stand_in ? Annotations() : session.annotations(),
         .outlined = ui_.shows_selection() ? selection_.among(session.state()) : BodyIds()},
        viewport(), preferences_.values.picture, is_resting());
}

// The window's size is taken at the end only, so that resizing does not write at every frame.
void App::save_preferences() {
    if (!is_open() && !window_.is_minimised()) preferences_.values.window = window_.size();
    messages_.attempt([&] { preferences_.save(); });
}

}  // namespace choron
