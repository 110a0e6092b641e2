#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "render/brush.h"
#include "render/contact_shadow.h"
#include "render/projection_painter.h"
#include "render/selection_outline.h"
#include "render/text_painter.h"
#include "snapshot/annotations.h"
#include "snapshot/gesture.h"

namespace choron {

enum class Quality : std::uint8_t {
    kFast,  ///< hard shadows and no antialiasing, for software renderers
    kFine,  ///< soft shadows, round silhouettes, and up to 8 samples a pixel
};

/// What is to be drawn.
struct DrawParams {
    const Snapshot& snapshot;
    Frame frame;
    Camera camera;
    Display display;
    Gesture gesture;
    std::vector<BodyId> highlighted;
    const Snapshot* comparison = nullptr;  ///< another state, whose slice shows as a grey ghost
    Annotations annotations;
    std::vector<BodyId> outlined;
};

/// Draws a snapshot: lit bodies, their shadows, the floor and the walls, the sky, the tools and
/// any legend.
class Renderer {
public:
    explicit Renderer(Quality quality);

    Quality quality() const { return quality_; }
    const GpuSlicer& slicer() const { return slicer_; }

    /// Returns the picture, with one sample a pixel. It lasts until the next call. At fast
    /// quality, a `resolution` below 1 draws the world with fewer pixels and stretches it.
    const Canvas& draw(const DrawParams& params, Extent extent, double resolution = 1.0);

    /// Of legends, in pixels. If absent, it suits the picture.
    std::optional<int> line_height;

private:
    void draw_pane(const DrawParams& params, const Pane& pane, const Canvas& canvas);
    void draw_sections(GLenum primitive = GL_TRIANGLES) const;
    void draw_bodies(const Stage& stage) const;
    void draw_off_slice(const Stage& stage, const DrawParams& params);
    void draw_joints(const Stage& stage, const Snapshot& snapshot) const;
    void draw_contacts(const Stage& stage, const Snapshot& snapshot) const;
    void draw_trails(const Stage& stage, const Annotations& annotations) const;
    void annotate(const DrawParams& params, const std::vector<Pane>& panes);

    Quality quality_;
    GpuSlicer slicer_;
    std::optional<GpuSlicer> comparison_slicer_;
    std::vector<TriangleBatch> cutaways_;  ///< none, or one for each of the slicer's sections
    Buffer instances_;
    ShadowMap shadow_map_;
    ContactShadow contact_shadow_;
    Program shadow_program_;
    Program body_program_;
    std::optional<Program> rounding_program_;  ///< the same for slices, at fine quality
    Program backdrop_program_;
    GhostPainter ghosts_;
    ProjectionPainter projection_;
    WirePainter wires_;
    Brush brush_;
    std::optional<SelectionOutline> selection_;
    TextPainter text_;
    VertexArray no_inputs_;
    Canvas picture_;
    std::optional<Canvas> intermediate_;  ///< drawn into first, with more samples or fewer pixels
};

}  // namespace choron
