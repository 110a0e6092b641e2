#pragma once

#include <memory>

#include "geometry/paint.h"
#include "geometry/validate.h"

namespace choron {

/// Bends gentler than this are shaded as smooth on a mesh of unknown kind.
inline constexpr double kMeshCrease = radians(40.0);

/// A mesh with a budget is simulated as it is only if it has no more than so many times that many
/// elements, and each has this `quality`.
inline constexpr double kBudgetSlack = 1.9;
inline constexpr double kLeastQuality = 0.1;

/// A solid's mesh, and how it is to be simulated and shaded.
struct BudgetedMesh {
    /// Whether it is too fine or too poor for its budget, and must be embedded in a cage of that
    /// size.
    bool needs_cage() const {
        return budget > 0 && (mesh.element_count() > kBudgetSlack * budget ||
                              worst_quality(mesh) < kLeastQuality);
    }

    SolidMesh mesh;
    int budget = 0;  ///< in elements; with none, the mesh is always simulated as it is
    double crease_angle = kMeshCrease;
    bool is_lifted = false;  ///< from a 3D model
    std::shared_ptr<const Paint> paint;
};

}  // namespace choron
