#pragma once

#include <span>
#include <vector>

#include "geometry/embedding.h"
#include "geometry/mesh.h"

namespace choron {

/// What is drawn, picked, collided and measured of a solid: outward tetrahedra whose vertices
/// are embedded in the simulated mesh, and need not be vertices of it.
struct Surface {
    Embedding points;
    std::vector<Tetrahedron> tetrahedra;

    /// Where each tetrahedron comes from.
    struct Source {
        int element;
        int cut = 0;  ///< the number of the cut that laid it bare, if one did

        bool operator==(const Source&) const = default;
    };
    std::vector<Source> sources;

    /// The surface when the simulated vertices are at x.
    SurfaceMesh at(const Points& x) const { return {points.at(x), tetrahedra}; }
};

/// The facets that belong to one element only.
Surface boundary(const SolidMesh& mesh, const std::vector<std::array<int, 5>>& neighbours);
Surface boundary(const SolidMesh& mesh);

/// Tells where a surface creases: where the normals of neighbours differ by more than an angle.
/// `cuts` has each tetrahedron's `Source::cut`, or is empty. The face of a cut is smooth up to a
/// sharp rim.
class Creases {
public:
    Creases(const SurfaceMesh& surface, double crease_angle, std::span<const int> cuts);

    /// Both take two tetrahedra.
    double cosine(int a, int b) const { return normals_.col(a).dot(normals_.col(b)); }
    bool divide(int a, int b) const;

private:
    Points normals_;
    double least_cosine_;
    std::span<const int> cuts_;
};

/// A surface with its vertices doubled along creases, so that each copy can have its own normal.
struct SmoothPatches {
    std::vector<int> original;            ///< for each copy, the vertex that it stands for
    std::vector<Tetrahedron> tetrahedra;  ///< in the same order, but naming copies
};

/// Neighbouring tetrahedra keep sharing vertices unless `Creases` divide them.
SmoothPatches split_at_creases(const SurfaceMesh& surface, double crease_angle,
                               std::span<const int> cuts = {});

}  // namespace choron
