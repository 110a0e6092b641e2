#pragma once

#include "render/brush.h"
#include "render/text_painter.h"
#include "snapshot/annotations.h"

namespace choron {

/// Draws the ruler, the compass, the readout, labels and the caption over a finished picture.
/// Blending must be on.
class OverlayPainter {
public:
    OverlayPainter(const Canvas& picture, int line_height, Brush& brush, TextPainter& text)
        : picture_(picture),
          size_(picture.extent().width, picture.extent().height),
          line_(line_height),
          brush_(brush),
          text_(text) {}

    /// Those that are about the slice.
    void paint_bearings(Overlays overlays, const Snapshot& snapshot, const Pane& view);

    /// Each stands above its body, in one pane.
    void paint_labels(const Annotations& annotations, const Snapshot& snapshot, const Pane& pane);
    void paint_caption(const std::string& caption);

private:
    void paint_ruler(const Snapshot& snapshot, const Pane& view);
    void paint_compass(const Pane& view);
    void paint_note(const std::string& words, const Vec2& middle);

    const Canvas& picture_;
    Vec2 size_;
    double line_;
    Brush& brush_;
    TextPainter& text_;
};

}  // namespace choron
