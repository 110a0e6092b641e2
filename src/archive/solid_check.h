#pragma once

#include "bodies/body.h"

namespace choron {

/// What is stored of a solid beside its `CutMesh`'s tables and lattice.
struct SolidHeader {
    double cell_size = 0.0;
    double crease_angle = 0.0;
    bool is_sheet = false;

    /// A cage has these. Its points are then the embedded vertices, from which its surface follows.
    std::shared_ptr<const Solid> detail;
    Grid grid;
    bool is_affine() const { return grid.spacing.isZero(0.0); }
};

/// Whether a solid can be made of what has been read. Checksums catch damage, so this is for files
/// that were written wrongly.
bool is_sound(const CutMesh& cut_mesh, const SolidHeader& header);

}  // namespace choron
