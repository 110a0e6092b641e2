#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gl/program.h"
#include "render/targets.h"

namespace choron {

/// The bytes of the program's OpenType font.
std::string_view font_bytes();

/// Writes on a finished picture. Places are in pixels from its top left, and text is UTF-8.
class TextPainter {
public:
    static Vec4 usual_paint() { return {0.92, 0.93, 0.96, 1.0}; }

    /// Call it first. Blending must be on.
    void begin(const Canvas& picture, int line_height);

    double line_height() const { return line_height_; }
    double width_of(std::string_view words) const;

    /// Breaks it at its own line ends, and at spaces where a line would be too wide. The lines are
    /// about equally long.
    std::vector<std::string> wrapped(const std::string& text, double width) const;

    void write(std::string_view words, const Vec2& corner, const Vec4& paint = usual_paint()) const;
    void write_centred(std::string_view words, const Vec2& middle,
                       const Vec4& paint = usual_paint()) const;
    void plate(const Vec2& corner, const Vec2& size, const Vec4& paint, double rounding) const;

private:
    struct Line {
        Texture texture;
        Vec2 size;
    };

    const Line& line_of(std::string_view words) const;

    Program program_{"text.vert", "text.frag"};
    VertexArray no_inputs_;
    int line_height_ = 0;
    mutable std::map<std::pair<int, std::string>, Line> lines_;  ///< by their heights too
};

}  // namespace choron
