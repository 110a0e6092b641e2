#pragma once

#include <cstdint>
#include <vector>

#include "geometry/cut_mesh.h"

// Which elements `SimdElasticity` puts side by side.
//
// The 24 pentachora of a grid's cell make a fan round its diagonal, and a walk through them can
// change one corner at a time. Sixteen cells take that walk together, one in each lane, so that a
// block has a fifth of the usual gathering and scattering to do.

namespace choron {

/// Five vertices for each of these still fit the blocks' 16-bit indices.
inline constexpr std::size_t kChunkElements = 2048;

/// Elements that lie together.
struct ChunkPlan {
    std::vector<int> fans;  ///< the first element of each; they fill all lanes
    std::vector<int> singles;
};

std::vector<ChunkPlan> plan_chunks(const CutMesh& solid);

struct PlacedElement {
    int element;
    Pentachoron corners;  ///< in the kernel's order
    std::uint16_t block;
    std::uint16_t lane;
};

std::vector<PlacedElement> place_elements(const SolidMesh& mesh, const ChunkPlan& plan);

/// The same corners, where those that `model` has too are in its places.
Pentachoron ordered_like(Pentachoron corners, const Pentachoron& model);

}  // namespace choron
