#pragma once

#include <memory>
#include <string_view>

#include "render/program.h"
#include "render/targets.h"

namespace choron {

/// The bytes of the program's OpenType font.
std::string_view font_bytes();

/// Writes on a finished picture. Places are in pixels from its top left, and text is ASCII.
class Captions {
public:
    Captions();
    ~Captions();
    Captions(const Captions&) = delete;
    Captions& operator=(const Captions&) = delete;

    /// Call it first. Blending must be on.
    void begin(const Canvas& picture, int line_height);

    double line_height() const { return line_height_; }
    double width_of(std::string_view words) const;

    void write(std::string_view words, const Vec2& corner) const;
    void plate(const Vec2& corner, const Vec2& size, const Vec4& paint, double rounding) const;

private:
    struct Font;

    Program program_{"caption.vert", "caption.frag"};
    VertexArray no_inputs_;
    std::unique_ptr<Font> font_;
    int line_height_ = 0;
};

}  // namespace choron
