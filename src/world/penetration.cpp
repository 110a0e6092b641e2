#include <algorithm>
#include <cmath>
#include <cstdint>
#include <deque>
#include <set>

#include "bodies/joining.h"
#include "world/measures.h"
#include "world/true_surface.h"

namespace choron {
namespace {

struct Occupant {
    const Body& body;
    const Piece& piece;
    TrueSurface surface;
};

/// The floor, the walls and the tops of half-spaces, each with the world on its positive side.
std::vector<Hyperplane> planes_of(const State& state) {
    const Settings& settings = state.settings;
    std::vector<Hyperplane> planes;
    if (settings.floor) planes.push_back({Vec4::UnitY(), *settings.floor});
    for (int axis = 0; axis < 4 && settings.walls; ++axis) {
        if (axis != 1 || !settings.floor)
            planes.push_back({Vec4::Unit(axis), settings.walls->min[axis]});
        planes.push_back({-Vec4::Unit(axis), -settings.walls->max[axis]});
    }
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (body.is_half_space && settings.contact && piece.pose)
                planes.push_back(
                    Hyperplane::through(piece.pose->at(Vec4::Zero()), piece.pose->rotation.col(1)));
        }
    }
    return planes;
}

double depth_behind(const Occupant& own, const Hyperplane& plane) {
    if (const std::optional<Ball>& ball = own.surface.ball())
        return ball->radius - plane.signed_distance(ball->centre);
    double lowest = (plane.normal.transpose() * own.surface.points()).minCoeff();
    const Embedding& inner = own.piece.solid->inner_points;
    for (int i = 0; i < inner.size() && !own.piece.pose; ++i)
        lowest = std::min(lowest, plane.normal.dot(inner[i].at(own.piece.x())));
    return plane.offset - lowest;
}

/// The shares of the way from a to b between which it is more than `depth` behind all the bounds.
std::pair<double, double> part_behind(const std::vector<Hyperplane>& bounds, double depth,
                                      const Vec4& a, const Vec4& b) {
    double from = 0.0;
    double to = 1.0;
    for (std::size_t k = 0; k < bounds.size() && from < to; ++k) {
        const double start = bounds[k].signed_distance(a) + depth;
        const double end = bounds[k].signed_distance(b) + depth;
        if (start >= 0.0) from = end >= 0.0 ? 1.0 : std::max(from, start / (start - end));
        if (end >= 0.0 && start < 0.0) to = std::min(to, start / (start - end));
    }
    return {from, to};
}

/// How deep one surface reaches into another piece, if that is more than `deepest`. It tries its
/// points, and the parts of its edges that lie deep enough behind all the other's bounds. So it
/// also sees an edge that crosses a ridge.
double depth_in(TrueSurface& own, TrueSurface& other, double deepest) {
    if (other.is_sheet() || other.ball()) return deepest;
    const std::vector<Hyperplane>& bounds = other.bounds();
    const Points& x = own.points();
    std::vector<std::uint32_t> outcodes(x.cols());
    std::uint32_t shared = ~std::uint32_t{0};
    for (int i = 0; i < x.cols(); ++i) {
        for (std::size_t k = 0; k < bounds.size(); ++k)
            outcodes[i] |= (bounds[k].signed_distance(x.col(i)) >= -deepest ? 1U : 0U) << k;
        if (outcodes[i] == 0) deepest = other.depth(x.col(i), deepest);
        shared &= outcodes[i];
    }
    if (shared != 0) return deepest;

    for (const auto [a, b] : own.edges()) {
        if ((outcodes[a] & outcodes[b]) != 0) continue;
        const auto [from, to] = part_behind(bounds, deepest, x.col(a), x.col(b));
        if (from >= to) continue;
        const Vec4 along = x.col(b) - x.col(a);
        const double length = (to - from) * along.norm() / other.box().size().norm();
        const int samples = 1 + 2 * static_cast<int>(std::fmin(4.0, 10.0 * length));
        for (int i = 0; i < samples; ++i)
            deepest =
                other.depth(x.col(a) + std::lerp(from, to, (i + 0.5) / samples) * along, deepest);
    }
    return deepest;
}

double depth_between(TrueSurface& a, TrueSurface& b, double deepest) {
    if (const std::optional<Ball>& ball = a.ball())
        return std::max(deepest, ball->radius - b.signed_distance(ball->centre));
    if (b.ball()) return depth_between(b, a, deepest);
    return depth_in(b, a, depth_in(a, b, deepest));
}

}  // namespace

double max_penetration(const State& state) {
    std::deque<Occupant> all;
    std::vector<Box> boxes;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (!body.is_half_space)
                boxes.push_back(
                    all.emplace_back(Occupant{body, piece, TrueSurface(piece)}).surface.box());
        }
    }
    const std::vector<Hyperplane> planes = planes_of(state);
    double deepest = 0.0;
    for (const Occupant& own : all) {
        for (const Hyperplane& plane : planes) {
            if (own.body.kind != Kind::kStatic)
                deepest = std::max(deepest, depth_behind(own, plane));
        }
    }
    if (!state.settings.contact) return deepest;

    std::set<std::pair<const Piece*, const Piece*>> excluded;
    for (const Joint& joint : state.joints) {
        if (excludes_contact(joint, state))
            excluded.insert(
                std::minmax(piece_of(joint.ends[0], state), piece_of(joint.ends[1], state)));
    }
    const BoxTree tree(boxes);
    for (int i = 0; i < std::ssize(all); ++i) {
        deepest = all[i].surface.depth_in_itself(deepest);
        tree.for_each_meeting(boxes[i], [&](int other) {
            if (other > i && !excluded.contains(std::minmax(&all[i].piece, &all[other].piece)) &&
                (all[i].body.kind != Kind::kStatic || all[other].body.kind != Kind::kStatic))
                deepest = depth_between(all[i].surface, all[other].surface, deepest);
        });
    }
    return deepest;
}

}  // namespace choron
