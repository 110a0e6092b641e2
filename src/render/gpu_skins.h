#pragma once

#include <vector>

#include "geometry/surface.h"
#include "gl/objects.h"
#include "gl/program.h"
#include "snapshot/paint_atlas.h"

namespace choron {

/// The surfaces of all of a snapshot's pieces, one after another in the same buffers, so that one
/// dispatch can work on any number of them.
class GpuSkins {
public:
    /// Where a piece begins in each kind of buffer, or else how long those are.
    struct Offsets {
        int tetrahedron;
        int vertex;
        int star;

        bool operator==(const Offsets&) const = default;
    };

    /// One piece's part of a dispatch, as surface.glsl reads it.
    struct Job {
        int invocations;  ///< its own, or on the GPU those of all before it
        Offsets offsets;
        int piece = 0;
        int first_corner = 0;
        int corner_capacity = 0;
        float centre_w = 0.0F;
    };

    struct Piece {
        explicit Piece(const Skin& skin);

        Revision revision;
        SmoothPatches patches;
        std::vector<int> stars;
        std::vector<float> smoothness;

        static constexpr Offsets kUnsent{-1, -1, -1};
        Offsets offsets = kUnsent;
        Points positions;  ///< as they were sent
        bool has_strain = false;
        std::shared_ptr<const Paint> paint;

        /// The GPU has its vertices as floats, from this centre and in units of this radius.
        Vec4 centre = Vec4::Zero();
        double radius = 1.0;
    };

    /// Sends the topology that it has not seen and the positions that have changed, and finds the
    /// normals of those.
    void upload(const Snapshot& snapshot);

    const std::vector<Piece>& pieces() const { return pieces_; }

    /// For body.frag.
    void bind_atlas() const;

    /// Runs slice.comp, whose own buffers the caller has bound.
    void slice(const Program& program, std::vector<Job> jobs) const;

private:
    void keep_known_pieces(const Snapshot& snapshot);
    void make_room();
    void send_atlas(const Snapshot& snapshot);
    void send_topology(const Piece& own) const;
    void send_rest(Piece& own, const Snapshot::Piece& piece) const;
    void send_positions(Piece& own, const Points& positions) const;
    void dispatch(const Program& program, std::vector<Job> jobs) const;

    Program normals_program_{"normals.comp"};
    std::vector<Piece> pieces_;
    Offsets room_{};
    PaintAtlas atlas_;
    std::optional<Texture> atlas_texture_;
    Buffer tetrahedra_, stars_, smoothness_, rest_, positions_, normals_, jobs_;
};

}  // namespace choron
