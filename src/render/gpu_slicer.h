#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "render/corners.h"
#include "render/program.h"
#include "snapshot/snapshot.h"

namespace choron {

/// Slices a snapshot with a compute shader. The triangles stay on the GPU, and are drawn from
/// there without the processor learning how many there are.
class GpuSlicer {
public:
    GpuSlicer();
    ~GpuSlicer();
    GpuSlicer(const GpuSlicer&) = delete;
    GpuSlicer& operator=(const GpuSlicer&) = delete;

    /// Sends positions, and the topology of those pieces that it has not seen.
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

    /// Slices one piece again, in place of its last slice. `sections` stays as it is.
    std::optional<Section> slice(std::size_t index, const Frame& frame);

    /// Draws with the program in use, which takes the inputs of shaders/body.vert.
    void draw(const Section& section, GLenum primitive = GL_TRIANGLES) const;

    /// These copy the slice back, in an order that is the same each time. They wait for the GPU.
    std::vector<Corner> read_corners(const Section& section) const;
    TriangleMesh read_back() const;

private:
    struct GpuPiece;

    std::optional<Section> start_slicing(std::size_t index, const Frame& to_slice);

    Program normals_program_{"normals.comp"};
    Program slice_program_{"slice.comp"};
    CornerLayout corner_layout_;
    std::vector<std::unique_ptr<GpuPiece>> pieces_;
    std::vector<Section> sections_;
};

}  // namespace choron
