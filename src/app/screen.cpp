#include "app/screen.h"

#include <imgui.h>

#include <cmath>
#include <utility>

#include "gl/context.h"

namespace choron {

Screen::Screen()
    : governor_(is_software_renderer() ? Quality::kFast : Quality::kFine),
      renderer_(std::make_unique<Renderer>(governor_.quality())) {}

void Screen::draw(const DrawParams& params, const Viewport& area, PictureQuality picture,
                  bool is_still) {
    const bool adapts = picture == PictureQuality::kAuto;
    const Quality asked = picture == PictureQuality::kFine ? Quality::kFine : Quality::kFast;
    const Quality quality = adapts ? governor_.quality() : asked;
    if (renderer_->quality() != quality) renderer_ = std::make_unique<Renderer>(quality);

    const ImGuiIO& io = ImGui::GetIO();
    const auto pixels = [&](double length) {
        return static_cast<int>(std::lround(length * io.DisplayFramebufferScale.x));
    };
    const Extent shown{pixels(area.size.x()), pixels(area.size.y())};
    if (shown.width < 1 || shown.height < 1) return;

    renderer_->line_height = is_framed ? std::nullopt : std::optional(pixels(ImGui::GetFontSize()));
    const bool is_judged = adapts && !is_still;
    const Canvas* canvas = nullptr;
    const auto render = [&] {
        canvas = &renderer_->draw(params, shown, is_judged ? governor_.resolution() : 1.0);
    };
    is_judged ? timer_.time(render) : render();
    constexpr std::array kBlack{0.0F, 0.0F, 0.0F, 1.0F};
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (is_framed) glClearBufferfv(GL_COLOR, 0, kBlack.data());
    canvas->copy_to(0, pixels(area.corner.x()),
                    pixels(io.DisplaySize.y - area.corner.y() - area.size.y()), shown);
    govern(shown);
}

void Screen::govern(Extent shown) {
    const auto choice = [&] { return std::pair(governor_.quality(), governor_.resolution()); };
    const auto before = choice();
    while (const std::optional<double> ms = timer_.take_ms()) {
        governor_.observe(*ms, shown);
        if (choice() != before) timer_.clear();  // those pictures were drawn in the old way
    }
}

}  // namespace choron
