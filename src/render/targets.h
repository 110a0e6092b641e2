#pragma once

#include "gl/objects.h"
#include "render/camera.h"

namespace choron {

/// A colour and a depth image to draw into.
class Canvas {
public:
    /// With more than one sample a pixel it antialiases. Throws if the driver cannot make it.
    Canvas(Extent extent, int samples);

    Extent extent() const { return extent_; }
    GLuint framebuffer() const { return framebuffer_.name(); }

    /// Makes it the target of drawing.
    void bind() const;

    /// Copies it into a rectangle of another framebuffer, whose bottom left is at (x, y). Sizes may
    /// differ only if there is one sample a pixel.
    void copy_to(GLuint target, int x, int y, Extent extent) const;

private:
    Extent extent_;
    Renderbuffer colour_;
    Renderbuffer depth_;
    Framebuffer framebuffer_;
};

/// The scene's depth as the sun sees it.
class ShadowMap {
public:
    explicit ShadowMap(int size);

    int size() const { return size_; }

    /// Clears it, and makes it the target of drawing.
    void begin() const;

    /// Binds it as light.glsl's two samplers.
    void bind_textures() const;

private:
    int size_;
    Texture depth_;
    Sampler comparing_;
    Sampler plain_;
    Framebuffer framebuffer_;
};

}  // namespace choron
