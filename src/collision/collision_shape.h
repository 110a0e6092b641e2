#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "collision/convex_polytope.h"
#include "collision/lips.h"
#include "collision/point_tree.h"
#include "collision/swept_mesh.h"

namespace choron {

/// A rigid solid's convex hull, about a point inside it.
struct ConvexHull {
    static ConvexHull of(const Solid& solid);

    Vec4 centre;  ///< at rest
    double radius;
    Box bounds;
    PointTree corners;
    std::optional<ConvexPolytope> polytope;
    bool is_the_solid;  ///< whether that is convex
};

/// What collision knows of a solid's rest shape.
class CollisionShape {
public:
    CollisionShape(std::shared_ptr<const Solid> solid, bool is_soft);

    /// Of a soft piece that a stroke or a crack is passing through. It goes on with the mesh of an
    /// earlier shape, whose vertices it still has. Twins hold the lips that have been cut since.
    CollisionShape(std::shared_ptr<const Solid> solid,
                   const std::shared_ptr<const CollisionShape>& earlier);
    bool lags() const { return lender_ != nullptr; }

    const Solid& solid() const { return *solid_; }
    bool is_soft() const { return !hull_; }

    /// Of a rigid one.
    const ConvexHull& hull() const { return *hull_; }

    /// It is made when it is first asked for. Convex shapes that meet only each other never need
    /// it.
    const CollisionMesh& mesh() const;

    /// A rigid one's mesh in its rest frame, where it is refitted once and for all.
    const SweptMesh& at_rest() const;

    /// Of a soft one's gashes. They are found when they are first asked for.
    const std::vector<TwinPoints>& twin_points() const;

private:
    std::shared_ptr<const Solid> solid_;
    std::unique_ptr<const ConvexHull> hull_;
    std::shared_ptr<const CollisionShape> lender_;
    mutable std::once_flag has_mesh_;
    mutable std::unique_ptr<CollisionMesh> mesh_;
    mutable std::once_flag has_twin_points_;
    mutable std::vector<TwinPoints> twin_points_;
    mutable std::once_flag has_rest_frame_;
    mutable std::unique_ptr<SweptMesh> at_rest_;
};

}  // namespace choron
