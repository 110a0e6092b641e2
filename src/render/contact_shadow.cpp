#include "render/contact_shadow.h"

namespace choron {
namespace {

constexpr int kMapSize = 192;
constexpr GLenum kMapUnit = GL_TEXTURE2;

/// Between the blur's taps, on the stage.
constexpr double kBlurStride = 0.008;

}  // namespace

ContactShadow::ContactShadow() {
    for (const Map& map : maps_) {
        glBindTexture(GL_TEXTURE_2D, map.texture.name());
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_R8, kMapSize, kMapSize);
        check_allocation("a shadow map", std::size_t{kMapSize} * kMapSize);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        for (const GLenum wrap : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
            glTexParameteri(GL_TEXTURE_2D, wrap, GL_CLAMP_TO_BORDER);
        glBindFramebuffer(GL_FRAMEBUFFER, map.framebuffer.name());
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, map.texture.name(), 0);
    }
}

void ContactShadow::cast(const Stage& stage, const std::function<void()>& draw_bodies) const {
    glBindFramebuffer(GL_FRAMEBUFFER, maps_[0].framebuffer.name());
    glViewport(0, 0, kMapSize, kMapSize);
    glClearColor(0.0F, 0.0F, 0.0F, 0.0F);
    glClear(GL_COLOR_BUFFER_BIT);
    glActiveTexture(kMapUnit);
    if (stage.has_floor()) {
        cast_program_.use();
        stage.set_for_floor(cast_program_);
        glEnable(GL_BLEND);
        glBlendEquation(GL_MAX);
        draw_bodies();
        glBlendEquation(GL_FUNC_ADD);
        glDisable(GL_BLEND);

        blur_program_.use();
        glBindVertexArray(no_inputs_.name());
        for (const int axis : {0, 1}) {
            glBindFramebuffer(GL_FRAMEBUFFER, maps_[1 - axis].framebuffer.name());
            glBindTexture(GL_TEXTURE_2D, maps_[axis].texture.name());
            blur_program_.set("stride", Vec4(kBlurStride / stage.floor_width() * Vec4::Unit(axis)));
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
    }
    glBindTexture(GL_TEXTURE_2D, maps_[0].texture.name());
    glActiveTexture(GL_TEXTURE0);
}

}  // namespace choron
