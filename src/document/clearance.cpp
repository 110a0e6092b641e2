#include "document/clearance.h"

#include <algorithm>
#include <limits>

#include "geometry/box_tree.h"

namespace choron {
namespace {

constexpr double kNoGap = std::numeric_limits<double>::infinity();

/// Bodies that stand flush side by side are not above each other.
constexpr double kShadowShrinkage = 1e-5;

/// A surface tetrahedron as it is seen from above.
struct Shadow {
    Mat4 corners;     ///< as (x, 1, z, w)
    Mat4 to_weights;  ///< from such a point to its barycentric coordinates
    Vec4 heights;
    Box bounds;
};

/// Those that face up if `sign` is 1, and down if it is -1. A sheet faces both ways.
std::vector<Shadow> shadows_of(const Body& body, double sign, double shrinkage) {
    std::vector<Shadow> shadows;
    for (const Piece& piece : body.pieces) {
        const Skin& skin = *piece.solid->skin;
        Points x = piece.solid->surface.points.at(piece.positions());
        const Vec4 middle = Box::around(x).centre();
        for (const Tetrahedron& tetrahedron : skin.rest.elements) {
            const double facing = area_normal(x, tetrahedron).normalized().y();
            if ((skin.is_sheet ? std::abs(facing) : sign * facing) < 1e-6) continue;
            Shadow shadow{x(Eigen::all, tetrahedron)};
            shadow.heights = shadow.corners.row(1);
            shadow.corners -= shrinkage * (shadow.corners.colwise() - middle);
            shadow.corners.row(1).setOnes();
            shadow.to_weights = shadow.corners.inverse();
            shadow.bounds.add(shadow.corners);
            shadows.push_back(shadow);
        }
    }
    return shadows;
}

/// Visits both heights at each end of what `other` covers of each edge of `own`.
template <class Visit>
void for_each_crossing(const Shadow& own, const Shadow& other, const Visit& visit) {
    const Mat4 weights = other.to_weights * own.corners;
    for (const auto [i, j] : kPlaneAxes) {
        const Vec4 from = weights.col(i).array() + 1e-12;
        const Vec4 change = weights.col(j) - weights.col(i);
        double enters = 0.0;
        double leaves = 1.0;
        for (int face = 0; face < 4; ++face) {
            if (change[face] > 0.0) enters = std::max(enters, -from[face] / change[face]);
            if (change[face] < 0.0) leaves = std::min(leaves, -from[face] / change[face]);
            if (change[face] == 0.0 && from[face] < 0.0) leaves = -1.0;
        }
        if (enters > leaves) continue;
        for (const double t : {enters, leaves}) {
            visit(std::lerp(own.heights[i], own.heights[j], t),
                  other.heights.dot(weights.col(i) + t * change));
        }
    }
}

Box surface_bounds(const Body& body) {
    Box bounds;
    for (const Piece& piece : body.pieces)
        bounds.add(piece.solid->surface.points.at(piece.positions()));
    return bounds;
}

}  // namespace

std::optional<double> clearance(const Body& body, std::span<const Body> others,
                                std::optional<double> floor) {
    if (body.pieces.empty()) return std::nullopt;
    const Box bounds = surface_bounds(body);
    const double hair = 1e-5 * bounds.size().maxCoeff();
    const std::vector<Shadow> soles = shadows_of(body, -1.0, kShadowShrinkage);
    std::vector<Box> boxes(soles.size());
    std::ranges::transform(soles, boxes.begin(), &Shadow::bounds);
    const BoxTree tree(boxes);

    double least = floor ? bounds.min.y() - *floor : kNoGap;
    for (const Body& other : others) {
        Box column = surface_bounds(other);
        if (other.id == body.id || column.min.y() > bounds.max.y()) continue;
        // It rises only out of what starts no higher than it does, and never onto a roof.
        const bool is_support = column.min.y() <= bounds.min.y() + hair;
        column.max.y() = kNoGap;
        if (!column.meets(bounds)) continue;
        const auto take = [&](double sole, double top) {
            if (sole >= top - hair || (is_support && top <= bounds.max.y() + hair))
                least = std::min(least, sole - top);
        };
        for (const Shadow& top : shadows_of(other, 1.0, 0.0)) {
            tree.for_each_meeting(top.bounds, [&](int i) {
                for_each_crossing(soles[i], top, take);
                for_each_crossing(top, soles[i], [&](double own, double sole) { take(sole, own); });
            });
        }
    }
    return least < kNoGap ? std::optional(least) : std::nullopt;
}

}  // namespace choron
