#pragma once

#include <cstdint>
#include <vector>

#include "snapshot/snapshot.h"

namespace choron {

/// A slice for programs that have no solid patterns. Vertices are shared wherever it is smooth. Its
/// colours lack what is finer than the mesh: lines, veins and seeds.
struct PaintedSlice {
    std::vector<Eigen::Vector3f> positions;
    std::vector<Eigen::Vector3f> normals;
    std::vector<Eigen::Vector3f> colours;  ///< linear
    std::vector<std::uint32_t> corners;    ///< three for each triangle
};

PaintedSlice painted_slice(const Snapshot& snapshot, const Frame& frame);

}  // namespace choron
