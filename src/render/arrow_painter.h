#pragma once

#include <string>
#include <vector>

#include "render/brush.h"
#include "snapshot/annotations.h"

namespace choron {

/// Words that belong at a place of a pane, in pixels from its bottom left.
struct Tag {
    Vec2 place;
    std::string words;
};

/// Draws the arrows of velocity and force, as if they lay in the slice. While there are few, it
/// returns a tag with the value of each, which says how much of that points out of the slice.
std::vector<Tag> paint_arrows(const Annotations& annotations, const Pane& pane, const Brush& brush);

}  // namespace choron
