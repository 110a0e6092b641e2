#include "render/selection_outline.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

constexpr GLenum kMaskUnit = GL_TEXTURE3;

}  // namespace

void SelectionOutline::trace(const Stage& stage, const std::function<void()>& draw_bodies) {
    const auto [width, height] = stage.extent();
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    if (extent_ != stage.extent()) {
        glBindTexture(GL_TEXTURE_2D, mask_.name());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, width, height, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
        check_allocation("an outline", static_cast<std::size_t>(width) * height);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_EDGE);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, mask_.name(), 0);
        glBindTexture(GL_TEXTURE_2D, 0);
        extent_ = stage.extent();
    }
    glViewport(0, 0, width, height);
    glClearColor(0.0F, 0.0F, 0.0F, 0.0F);
    glClear(GL_COLOR_BUFFER_BIT);
    mask_program_.use();
    stage.set_for_camera(mask_program_);
    draw_bodies();
}

void SelectionOutline::paint(const PixelArea& pane, const Eigen::AlignedBox2d& bounds) const {
    const Vec2 size(pane.extent.width, pane.extent.height);
    const auto in_pixels = [&](const Vec2& point) -> Vec2 {
        return (point.cwiseMax(-1.0).cwiseMin(1.0) + Vec2::Ones()).cwiseProduct(size) / 2.0;
    };
    edge_program_.use();
    edge_program_.set("picture", Vec4(size.x(), size.y(), pane.x, pane.y));
    edge_program_.set("ends",
                      (Vec4() << in_pixels(bounds.min()), in_pixels(bounds.max())).finished());
    edge_program_.set("radius", std::max(2.0, size.y() / 280.0));
    glActiveTexture(kMaskUnit);
    glBindTexture(GL_TEXTURE_2D, mask_.name());
    glBindVertexArray(no_inputs_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glBindTexture(GL_TEXTURE_2D, 0);
    glActiveTexture(GL_TEXTURE0);
}

}  // namespace choron
