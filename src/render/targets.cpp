#include "render/targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"

namespace choron {
namespace {

/// Beyond the map's edge nothing casts a shadow.
void configure_shadow_sampler(const Sampler& sampler, GLint filter) {
    constexpr std::array kFarthest{1.0F, 1.0F, 1.0F, 1.0F};
    glSamplerParameteri(sampler.name(), GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glSamplerParameteri(sampler.name(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);
    glSamplerParameterfv(sampler.name(), GL_TEXTURE_BORDER_COLOR, kFarthest.data());
}

}  // namespace

Canvas::Canvas(Extent extent, int samples) : extent_(extent) {
    GLint most_samples = 0;
    glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
    samples = std::min(samples, most_samples);
    const auto attach = [&](const Renderbuffer& image, GLenum format, GLenum attachment) {
        glBindRenderbuffer(GL_RENDERBUFFER, image.name());
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format,
                                         extent.width, extent.height);
        check_allocation("a picture", std::size_t{4} * samples * extent.width * extent.height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, image.name());
    };
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    attach(colour_, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach(depth_, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw Error(fmt::format("the graphics driver cannot make a picture of {}x{} pixels",
                                extent.width, extent.height));
    }
}

void Canvas::bind() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer());
    glViewport(0, 0, extent_.width, extent_.height);
}

void Canvas::copy_to(GLuint target, int x, int y, Extent extent) const {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target);
    glBlitFramebuffer(0, 0, extent_.width, extent_.height, x, y, x + extent.width,
                      y + extent.height, GL_COLOR_BUFFER_BIT,
                      extent == extent_ ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
}

ShadowMap::ShadowMap(int size) : size_(size) {
    glBindTexture(GL_TEXTURE_2D, depth_.name());
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT32F, size, size);
    check_allocation("a shadow map", sizeof(float) * size * size);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_.name(), 0);
    glDrawBuffer(GL_NONE);

    configure_shadow_sampler(plain_, GL_NEAREST);
    configure_shadow_sampler(comparing_, GL_LINEAR);
    glSamplerParameteri(comparing_.name(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

void ShadowMap::begin() const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, size_, size_);
    glClear(GL_DEPTH_BUFFER_BIT);
}

void ShadowMap::bind_textures() const {
    for (const GLuint unit : {1U, 0U}) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, depth_.name());
        glBindSampler(unit, unit == 0 ? comparing_.name() : plain_.name());
    }
}

}  // namespace choron
