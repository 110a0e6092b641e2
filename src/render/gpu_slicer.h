#pragma once

#include <span>
#include <vector>

#include "render/corners.h"
#include "render/gpu_skins.h"

namespace choron {

/// Slices a snapshot with a compute shader. The triangles stay on the GPU, and are drawn from
/// there without the processor learning how many there are.
class GpuSlicer {
public:
    GpuSlicer();

    /// Sends what has changed since the last snapshot.
    void upload(const Snapshot& snapshot);

    /// Slices what was last uploaded by the space w = 0 of `frame`.
    void slice(const Frame& frame);

    /// A sphere in the slice's space round one piece's triangles. Their corners are measured from
    /// its centre in units of its radius, so floats serve at any place and scale.
    struct Section {
        Vec3 place(const Corner& corner) const {
            return centre + radius * Eigen::Vector3f(corner.position.data()).cast<double>();
        }

        std::size_t piece;  ///< its index in the snapshot
        Vec3 centre;
        double radius;
    };

    /// Of the pieces that the hyperplane may meet.
    const std::vector<Section>& sections() const { return sections_; }

    /// A piece, and the w at which it is to be sliced.
    struct Level {
        std::size_t piece;
        double w;
    };

    /// Slices only these, in place of the last slice. None may come twice, and `sections` stays as
    /// it is.
    std::vector<Section> slice(const Frame& frame, std::span<const Level> levels);

    /// Draws the last slice with the program in use, which takes the inputs of shaders/body.vert.
    /// `instances` has an `Instance` for each piece of the snapshot.
    void draw(const Buffer& instances, GLenum primitive = GL_TRIANGLES) const;

    void bind_atlas() const { skins_.bind_atlas(); }

    /// These copy the slice back, in an order that is the same each time. They wait for the GPU.
    std::vector<Corner> read_corners(const Section& section) const;
    TriangleMesh read_back() const;

private:
    GpuSkins skins_;
    Program slice_program_{"slice.comp"};
    CornerLayout corner_layout_;
    Buffer corners_;
    int corner_room_ = 0;
    std::vector<int> first_corners_{0};  ///< of each piece, and then the end of the last
    Buffer draw_commands_;               ///< one for each piece
    std::vector<Section> sections_;
};

}  // namespace choron
