#include "collision/collision_shape.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "bodies/tolerances.h"
#include "collision/minkowski.h"

namespace choron {
namespace {

/// The points of a surface whose normals span all four dimensions. No other is ever the furthest,
/// but for the rim of a flake with no thickness, where they cancel.
Points corners_of(const Solid& solid) {
    const SurfaceMesh& surface = solid.skin->rest;
    std::vector<Mat4> spreads(surface.vertex_count(), Mat4::Zero());
    Points sums = Points::Zero(4, surface.vertex_count());
    for (const Tetrahedron& corners : surface.elements) {
        const Vec4 normal = area_normal(surface.vertices, corners).normalized();
        for (const int point : corners) {
            spreads[point] += normal * normal.transpose();
            sums.col(point) += normal;
        }
    }
    std::vector<int> kept;
    for (int point = 0; point < surface.vertex_count(); ++point) {
        if (spans_four_dimensions(spreads[point]) ||
            sums.col(point).norm() < 0.3 * spreads[point].trace())
            kept.push_back(point);
    }
    if (solid.is_sheet() || kept.size() < 5) return surface.vertices;
    return surface.vertices(Eigen::all, kept);
}

/// Whether the surface nowhere lies deep in its hull. Most tetrahedra show that by their own
/// normals. The others are searched, the most doubtful first.
bool fills_hull(const Solid& solid, const ConvexHull& hull) {
    constexpr int kMostSearches = 200;
    const Skin& skin = *solid.skin;
    const double flatness = kFlatness * solid.cell_size;
    const double valley = skin.crease_angle > radians(20.0)
                              ? std::max(flatness, kSmoothValley * hull.radius)
                              : flatness;
    const auto allowed = [&](int t) { return skin.cuts[t] == 0 ? valley : flatness; };
    const auto middle = [&](int t) -> Vec4 {
        return centroid(skin.rest.vertices, skin.rest.elements[t]) - hull.centre;
    };

    std::vector<std::pair<double, int>> doubts;
    Hyperplane last{Vec4::Zero(), hull.radius};
    for (int t = 0; t < skin.rest.element_count(); ++t) {
        const Vec4 point = middle(t);
        if (-last.signed_distance(point) <= allowed(t)) continue;
        const Vec4 normal = area_normal(skin.rest.vertices, skin.rest.elements[t]).normalized();
        if (normal.isZero()) continue;
        last = Hyperplane::through(hull.corners.support(normal), normal);
        if (const double depth = -last.signed_distance(point); depth > allowed(t))
            doubts.emplace_back(depth / allowed(t), t);
    }
    std::ranges::sort(doubts, std::greater());
    doubts.resize(std::min<std::size_t>(doubts.size(), kMostSearches));
    return std::ranges::all_of(doubts, [&](const auto& doubt) {
        const Vec4 point = middle(doubt.second);
        const auto support = [&](const Vec4& n) {
            return SupportPair{point, hull.corners.support(n)};
        };
        const auto is_shallow = [&](const Separation& own) {
            return own.distance >= -allowed(doubt.second);
        };
        return is_shallow(
            find_separation(support, -point, 2.0 * hull.radius, 0.1 * flatness, is_shallow));
    });
}

}  // namespace

ConvexHull ConvexHull::of(const Solid& solid) {
    std::optional<ConvexPolytope> polytope = ConvexPolytope::of(solid);
    Points corners = polytope ? polytope->vertices : corners_of(solid);
    const Vec4 centre = solid.ball ? solid.ball->centre : Vec4(corners.rowwise().mean());
    corners.colwise() -= centre;
    if (polytope) polytope->move_origin_to(centre);

    ConvexHull hull{centre, corners.colwise().norm().maxCoeff(), Box::around(corners),
                    PointTree(corners), std::move(polytope)};
    hull.is_the_solid =
        hull.polytope || solid.ball || (!solid.is_sheet() && fills_hull(solid, hull));
    return hull;
}

CollisionShape::CollisionShape(std::shared_ptr<const Solid> solid, bool is_soft)
    : solid_(std::move(solid)),
      hull_(is_soft ? nullptr : std::make_unique<ConvexHull>(ConvexHull::of(solid_->finest()))) {}

CollisionShape::CollisionShape(std::shared_ptr<const Solid> solid,
                               const std::shared_ptr<const CollisionShape>& earlier)
    : solid_(std::move(solid)), lender_(earlier->lags() ? earlier->lender_ : earlier) {}

const CollisionMesh& CollisionShape::mesh() const {
    if (lags()) return lender_->mesh();
    std::call_once(has_mesh_, [&] { mesh_ = std::make_unique<CollisionMesh>(*solid_, is_soft()); });
    return *mesh_;
}

const std::vector<TwinPoints>& CollisionShape::twin_points() const {
    std::call_once(has_twin_points_, [&] { twin_points_ = find_twin_points(*solid_); });
    return twin_points_;
}

const SweptMesh& CollisionShape::at_rest() const {
    std::call_once(has_rest_frame_, [&] {
        const Points& rest = mesh().rest;
        at_rest_ = std::make_unique<SweptMesh>(mesh(), rest, Points::Zero(4, rest.cols()));
        in_isolation([&] { at_rest_->refit(); });
    });
    return *at_rest_;
}

}  // namespace choron
