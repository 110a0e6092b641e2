#pragma once

#include "render/arrow_painter.h"
#include "render/panes.h"
#include "render/text_painter.h"

namespace choron {

/// Says what a pane shows: where a strip's slice lies, or what the colours mean. It also parts the
/// pane from its neighbours.
void label_pane(const TextPainter& painter, const Pane& pane, Extent picture,
                const Display& display, const Snapshot& snapshot);

/// Beside its place, in a picture of one pane.
void draw_tag(const TextPainter& painter, const Tag& tag, Extent picture);

}  // namespace choron
