#pragma once

#include <imgui.h>

#include <optional>
#include <string>
#include <vector>

#include "app/input.h"

namespace choron {

/// Draws marks over one pane of the window, which no recording or film has. Places are a `Lens`'s
/// points, and sizes are in lines of text. Marks have a dark edge, so that they show on any body.
class Sketch {
public:
    Sketch(Pane pane, const Viewport& picture);
    Sketch(const Sketch&) = delete;
    Sketch& operator=(const Sketch&) = delete;
    ~Sketch();

    const Pane& pane() const { return pane_; }
    const Lens& lens() const { return lens_; }

    /// Where a point of the world appears, as if it lay in the slice.
    std::optional<Vec2> place_of(const Vec4& x) const;

    void dot(const Vec2& point, ImU32 colour, float size);
    void line(const std::vector<Vec2>& points, ImU32 colour, float width = 0.09F);
    void path(const std::vector<Vec4>& places, ImU32 colour);

    /// With its tip at `to`.
    void arrow_head(const Vec2& from, const Vec2& to, ImU32 colour);

    /// On a plate, beside the point and inside the pane.
    void label(const Vec2& point, const std::string& words);

    /// A round plate with a word on it. It gets that word as a name, as widgets do.
    void knob(const Vec2& point, const std::string& word, ImU32 colour);

private:
    ImVec2 at(const Vec2& point) const;

    ImDrawList& list_;
    Pane pane_;
    Viewport viewport_;
    Lens lens_;
};

}  // namespace choron
