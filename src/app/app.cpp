#include "app/app.h"

#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

#include "app/panels/dialogs.h"
#include "app/panels/help.h"
#include "app/panels/overlay.h"
#include "app/panels/tool_preview.h"
#include "render/context.h"

namespace choron {
namespace {

/// At fast quality, a larger picture is drawn with this many pixels and stretched.
constexpr double kMostFastPixels = 8e5;

/// Where the display does not pace the frames, this does.
constexpr double kShortestFrameMs = 4.0;

}  // namespace

App::App(Scene scene)
    : quality_(is_software_renderer() ? Quality::kFast : Quality::kFine),
      renderer_(std::make_unique<Renderer>(quality_)),
      sandbox_(std::move(scene)) {}

void App::frame() {
    std::this_thread::sleep_for(
        std::chrono::duration<double, std::milli>(kShortestFrameMs - since_last_frame_.ms()));
    const double ms = std::exchange(since_last_frame_, {}).ms();
    frame_ms_ += 0.1 * (ms - frame_ms_);

    const std::vector<InputEvent> events = window_.begin_frame();
    const ImGuiIO& io = ImGui::GetIO();
    viewport_.corner = {Sidebar::width(), 0.0};
    viewport_.size =
        (Vec2(io.DisplaySize.x, io.DisplaySize.y - Timeline::height()) - viewport_.corner)
            .cwiseMax(1.0);
    for (const InputEvent& event : events) {
        controls_.handle(event, viewport_, {io.WantCaptureMouse, io.WantTextInput});
    }
    const Gesture tools = controls_.tools().gesture(controls_.tool_aim());
    sandbox_.update(ms / 1000.0, tools);
    controls_.update(ms / 1000.0);
    studio_.update();

    sidebar_.draw(sandbox_, studio_, controls_.tools(), quality_, controls_.shows_help);
    timeline_.draw(sandbox_, studio_, viewport_);
    draw_tool_preview(sandbox_, controls_.tools(), viewport_, controls_.tool_aim());
    draw_overlay(sandbox_, controls_.tools(), viewport_, frame_ms_);
    pokes_.draw(*sandbox_.status().state, viewport_);
    if (controls_.shows_help) draw_help(viewport_, controls_.shows_help);
    draw_dialogs(sandbox_, studio_, viewport_);
    draw_picture(tools);
    window_.end_frame();
}

void App::draw_picture(Gesture tools) {
    if (renderer_->quality() != quality_) renderer_ = std::make_unique<Renderer>(quality_);

    const Extent pixels = window_.pixels();
    const float pixel_scale = ImGui::GetIO().DisplayFramebufferScale.x;
    const int left = static_cast<int>(viewport_.corner.x() * pixel_scale);
    const int bottom = static_cast<int>(Timeline::height() * pixel_scale);
    const Extent shown{pixels.width - left, pixels.height - bottom};
    if (shown.width < 1 || shown.height < 1) return;

    const double most = std::sqrt(kMostFastPixels / shown.width / shown.height);
    const double scale = quality_ == Quality::kFast ? std::min(1.0, most) : 1.0;
    const Extent drawn{static_cast<int>(std::ceil(scale * shown.width)),
                       static_cast<int>(std::ceil(scale * shown.height))};
    // The guillotine's blade is the slice itself, so all that is seen lights up.
    std::vector<BodyId> lit;
    if (controls_.tools().grab.hand()) lit = {sandbox_.selected};
    if (controls_.tools().current() == Tool::kGuillotine && !tools.cursors.empty()) {
        for (const Body& body : sandbox_.status().state->bodies) lit.push_back(body.id);
    }

    // The system draws the pointer itself.
    if (!controls_.tools().grab.hand()) tools.cursors.clear();
    tools.add(sandbox_.shown_gesture());

    const Viewpoint& viewpoint = sandbox_.viewpoint;
    renderer_
        ->draw(*sandbox_.status().snapshot, viewpoint.frame(), viewpoint.camera(), drawn, tools,
               lit)
        .copy_to(0, left, bottom, shown);
}

}  // namespace choron
