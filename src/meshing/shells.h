#pragma once

#include <optional>
#include <string>

#include "base/error.h"
#include "geometry/mesh.h"

// Checks and orients what a file gives. A surface is triangles in 3D for N = 3, or tetrahedra in 4D
// for N = 4.

namespace choron {

/// The volume inside an oriented surface: the sum of x . area_normal / N over its elements.
template <std::size_t N>
double volume_inside(const Mesh<N>& surface);

/// Makes each closed shell face out of the solid. One that lies inside another is a cavity. Returns
/// false if it has a gap, is one-sided or encloses nothing.
template <std::size_t N>
bool face_outwards(Mesh<N>& surface);

/// More than this part of a surface inside its own solid is not a slip of the modeller's.
inline constexpr double kLargeSelfIntersection = 0.02;

/// The part of a surface that lies inside its own solid, or is inside out.
struct SelfIntersection {
    template <std::size_t N>
    std::string message() const;

    double share;
    Vec4 example;
};

/// Empty unless the surface crosses itself.
template <std::size_t N>
std::optional<SelfIntersection> find_self_intersection(const Mesh<N>& surface);

/// Orients a volume mesh, of tetrahedra in 3D or of pentachora, and drops repeated elements. Flat
/// ones stay, and agree with their neighbours. Throws at `place` if it is flat or folded.
template <std::size_t N>
void orient_solid(Mesh<N>& mesh, const Place& place);

}  // namespace choron
