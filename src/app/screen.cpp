#include "app/screen.h"

#include <imgui.h>

#include <cmath>

#include "base/timing.h"
#include "render/context.h"

namespace choron {

Screen::Screen()
    : governor_(is_software_renderer() ? Quality::kFast : Quality::kFine),
      renderer_(std::make_unique<Renderer>(governor_.quality())) {}

void Screen::draw(const Subject& subject, const Viewport& area, Picture picture, bool is_still) {
    const bool adapts = picture == Picture::kAuto;
    const Quality asked = picture == Picture::kFine ? Quality::kFine : Quality::kFast;
    const Quality quality = adapts ? governor_.quality() : asked;
    if (renderer_->quality() != quality) renderer_ = std::make_unique<Renderer>(quality);

    const ImGuiIO& io = ImGui::GetIO();
    const auto pixels = [&](double length) {
        return static_cast<int>(std::lround(length * io.DisplayFramebufferScale.x));
    };
    const Extent shown{pixels(area.size.x()), pixels(area.size.y())};
    if (shown.width < 1 || shown.height < 1) return;

    const Stopwatch stopwatch;
    renderer_->line_height = pixels(ImGui::GetFontSize());
    renderer_->draw(subject, shown, adapts && !is_still ? governor_.resolution() : 1.0)
        .copy_to(0, pixels(area.corner.x()),
                 pixels(io.DisplaySize.y - area.corner.y() - area.size.y()), shown);
    if (!adapts || is_still) return;
    glFinish();
    governor_.observe(stopwatch.ms(), shown);
}

}  // namespace choron
