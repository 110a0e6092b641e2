#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bodies/body.h"
#include "linalg/sparse.h"

namespace choron {

/// How a solid differs from an earlier one that it only adds to.
struct SolidChanges {
    /// Empty if the solid has lost or renumbered anything. It reads the delta of the cut that led
    /// from one to the other, or else compares all elements, as after an undo.
    static std::optional<SolidChanges> between(const Solid& old, const Solid& now);

    std::vector<int> elements;  ///< ascending: those that are new, or not as they were
    std::vector<int> facets;    ///< the same for a sheet's hinges
};

/// The Projective Dynamics matrix, which serves all four coordinates:
///
///     A = M / h^2 + sum over elements of w G^T G + sum over a sheet's hinges of c c^T,
///
/// where w is the `element_weight`.
class SystemMatrix {
public:
    SystemMatrix(const Solid& solid, std::vector<Material> materials, double time_step);

    /// Takes out what the changed elements gave, and puts in what they give now.
    void change(const Solid& old, const Solid& now, const SolidChanges& changes);

    /// With the rows of these vertices only.
    SymmetricMatrix build(std::span<const int> vertices) const { return all_.build(vertices); }

    /// The hinges' part, for all vertices.
    SymmetricMatrix build_bending() const { return bending_.build(); }

private:
    void add_element(const Solid& solid, int e, double sign);
    void add_hinge(const Solid& solid, const Facet& facet, double sign);

    std::vector<Material> materials_;
    double inverse_h2_;
    MatrixBuilder all_;
    MatrixBuilder bending_;
};

}  // namespace choron
