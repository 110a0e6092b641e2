#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "render/gesture_painter.h"
#include "render/gpu_slicer.h"
#include "render/stage.h"
#include "render/targets.h"

namespace choron {

enum class Quality : std::uint8_t {
    kFast,  ///< hard shadows and no antialiasing, for software renderers
    kFine,  ///< soft shadows, and up to 8 samples a pixel
};

/// Draws the slice of a snapshot: lit bodies, their shadows, the floor, the sky and the tools.
class Renderer {
public:
    explicit Renderer(Quality quality);

    Quality quality() const { return quality_; }
    const GpuSlicer& slicer() const { return slicer_; }

    /// Returns the picture, with one sample a pixel. It lasts until the next call.
    const Canvas& draw(const Snapshot& snapshot, const Frame& frame, const Camera& camera,
                       Extent extent, const Gesture& gesture = {},
                       std::span<const BodyId> highlighted = {});

private:
    void draw_shadows(const Stage& stage);
    void draw_bodies(const Stage& stage, const Snapshot& snapshot,
                     std::span<const BodyId> highlighted);
    void draw_backdrop(const Stage& stage);

    Quality quality_;
    GpuSlicer slicer_;
    ShadowMap shadow_map_;
    Program shadow_program_;
    Program body_program_;
    Program backdrop_program_;
    GesturePainter gestures_;
    VertexArray no_inputs_;
    Canvas picture_;
    std::optional<Canvas> samples_;  ///< drawn into first, at fine quality
};

}  // namespace choron
