#pragma once

#include <vector>

#include "dynamics/piece_system.h"
#include "gpu/records.h"

namespace choron::gpu {

/// What stays on the GPU for as long as a piece's system does not change.
struct PackedPiece {
    explicit PackedPiece(const PieceSystem& system);

    /// All that a `Body` must be told of it.
    struct Header {
        WordOffsets offsets;
        int coarse_count = 0;
        double unit_weight = 0.0;   ///< of its elements' moduli
        double matrix_scale = 0.0;  ///< its matrices are A's times this
    };
    Header header;

    std::vector<Element> elements;
    std::vector<int> words;  ///< its multigrid cycle, and the slots round each vertex
};

}  // namespace choron::gpu
