#include "geometry/cutting/face_lattice.h"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <utility>

namespace choron {
namespace {

constexpr unsigned kBelow = 1;
constexpr unsigned kAbove = 2;

LatticePoint between(const LatticePoint& a, const LatticePoint& b, double t) {
    LatticePoint result;
    for (int i = 0, j = 0; i < a.count || j < b.count; ++result.count) {
        const bool from_a = i < a.count && (j == b.count || a.origins[i] <= b.origins[j]);
        const bool from_b = j < b.count && (i == a.count || b.origins[j] <= a.origins[i]);
        result.origins[result.count] = from_a ? a.origins[i] : b.origins[j];
        if (from_a) result.weights[result.count] += (1.0 - t) * a.weights[i++];
        if (from_b) result.weights[result.count] += t * b.weights[j++];
    }
    return result;
}

void add_to_chain(Chain& chain, Face face) {
    if (const auto opposite = std::ranges::find(chain, -face); opposite != chain.end()) {
        chain.erase(opposite);
    } else {
        chain.push_back(face);
    }
}

}  // namespace

Vec5 LatticePoint::in(const Pentachoron& corners) const {
    Vec5 result = Vec5::Zero();
    for (int i = 0; i < count; ++i) result[corner_of(corners, origins[i])] = weights[i];
    return result;
}

// The sum runs in the point's own order, so all elements round it agree to the bit.
double Level::at(const LatticePoint& point) const {
    double sum = 0.0;
    for (int i = 0; i < point.count; ++i) {
        sum += point.weights[i] * values[corner_of(origins, point.origins[i])];
    }
    return std::abs(sum) <= tolerance ? 0.0 : sum;
}

Face FaceLattice::add_point(const LatticePoint& point) {
    return nodes_.append({.apex = points_.append(point)}) + 1;
}

Face FaceLattice::add_face(std::span<const Face> sides) {
    Node face{.apex = apex(sides[0]),
              .first_side = sides_.size(),
              .sides = static_cast<std::uint16_t>(sides.size()),
              .dimension = static_cast<std::uint16_t>(node(sides[0]).dimension + 1)};
    for (const Face side : sides) {
        face.apex = std::min(face.apex, apex(side));
        sides_.append(side);
    }
    return nodes_.append(face) + 1;
}

int FaceLattice::find_branch(std::span<const int> origins) {
    while (roots_.size() <= origins[0]) roots_.append(-1);
    if (roots_[origins[0]] < 0) roots_.edit(origins[0]) = branches_.append({origins[0]});
    int branch = roots_[origins[0]];
    for (const int origin : origins.subspan(1)) {
        const int first = branches_[branch].first_child;
        int child = first;
        while (child >= 0 && branches_[child].origin != origin)
            child = branches_[child].next_sibling;
        if (child < 0) {
            child = branches_.append({.origin = origin, .next_sibling = first});
            branches_.edit(branch).first_child = child;
        }
        branch = child;
    }
    return branch;
}

Face FaceLattice::sorted_simplex(std::span<const int> origins) {
    const int branch = find_branch(origins);
    if (branches_[branch].face != 0) return branches_[branch].face;
    if (origins.size() == 1)
        return branches_.edit(branch).face = add_point({1, {origins[0]}, {1.0}});

    std::array<Face, 4> sides{};
    for (std::size_t omitted = 0; omitted < origins.size(); ++omitted) {
        Triangle others{};
        std::ranges::remove_copy(origins, others.begin(), origins[omitted]);
        const Face side = sorted_simplex({others.data(), origins.size() - 1});
        sides[omitted] = omitted % 2 == 0 ? side : -side;
    }
    return branches_.edit(branch).face = add_face({sides.data(), origins.size()});
}

Face FaceLattice::simplex(std::span<const int> origins) {
    Tetrahedron sorted{};
    sorted.fill(std::numeric_limits<int>::max());
    std::ranges::copy(origins, sorted.begin());
    const int orientation = sort_vertices(sorted);
    return orientation * sorted_simplex({sorted.data(), origins.size()});
}

Chain FaceLattice::cap(const Chain& chain) {
    Chain rim;
    rim.reserve(4 * chain.size());
    for (const Face whole : chain) {
        for_each_part(whole, [&](Face face) {
            for_each_side(face, [&](Face side) { add_to_chain(rim, side); });
        });
    }
    if (rim.empty()) return {};
    if (node(rim[0]).dimension > 0) return {add_face(rim)};

    // An edge has just two ends. Rounding can leave a polygon with more than one pair.
    std::ranges::sort(rim);
    Chain edges;
    for (std::size_t i = 0; i < rim.size() / 2; ++i) {
        edges.push_back(add_face(std::array{rim[rim.size() - 1 - i], rim[i]}));
    }
    return edges;
}

bool FaceLattice::has_changed(Face face, int since) const {
    const Node& own = node(face);
    if (own.first_half > since) return true;
    if (own.first_half != 0)
        return has_changed(own.first_half, since) || has_changed(own.first_half + 1, since);
    for (int i = 0; own.dimension > 1 && std::cmp_less(i, own.sides); ++i) {
        if (has_changed(sides_[own.first_side + i], since)) return true;
    }
    return false;
}

unsigned FaceLattice::sides_reached(Face face, const Level& level) const {
    if (level.memo == nullptr) return find_sides_reached(face, level);
    std::vector<Level::Memo::Entry>& entries = level.memo->entries;
    const std::size_t place = static_cast<std::size_t>(std::abs(face)) & (entries.size() - 1);
    if (entries[place].face != std::abs(face))
        entries[place] = {std::abs(face), find_sides_reached(face, level)};
    return entries[place].reached;
}

// Each corner of a polygon is the head of one of its edges, so their tails need no look.
unsigned FaceLattice::find_sides_reached(Face face, const Level& level) const {
    const auto side_of_head = [&](Face edge) {
        return sides_reached(sides_[node(edge).first_side + (edge < 0 ? 1 : 0)], level);
    };
    const int dimension = node(face).dimension;
    if (dimension == 0) {
        const double height = level.at(points_[apex(face)]);
        return (height < 0.0 ? kBelow : 0) | (height > 0.0 ? kAbove : 0);
    }
    if (dimension == 1) return side_of_head(face) | side_of_head(-face);
    unsigned reached = 0;
    for_each_side(face, [&](Face side) {
        if (reached != (kBelow | kAbove))
            reached |= dimension == 2 ? side_of_head(side) : sides_reached(side, level);
    });
    return reached;
}

// These two return the half that is below. The other is the next face.
Face FaceLattice::split_edge(Face edge, const Level& level) {
    const Face head = sides_[node(edge).first_side];
    const Face tail = sides_[node(edge).first_side + 1];
    const double at_head = level.at(points_[apex(head)]);
    const double at_tail = level.at(points_[apex(tail)]);
    const Face middle =
        add_point(between(points_[apex(tail)], points_[apex(head)], at_tail / (at_tail - at_head)));

    std::array halves{std::array{middle, tail}, std::array{head, -middle}};
    if (at_head < 0.0) std::swap(halves[0], halves[1]);
    const Face below = add_face(halves[0]);
    add_face(halves[1]);
    return below;
}

Face FaceLattice::split(Face face, const Level& level) {
    if (node(face).dimension == 1) return split_edge(face, level);
    Division sides;
    const Node own = node(face);
    sides.below.reserve(own.sides + 1);
    sides.above.reserve(own.sides + 1);
    for (int i = 0; std::cmp_less(i, own.sides); ++i)
        divide(sides_[own.first_side + i], level, sides);
    assert(!sides.below.empty() && !sides.above.empty());

    sides.above.insert(sides.above.end(), sides.within.begin(), sides.within.end());
    for (const Face lid : cap(sides.below)) {
        sides.below.push_back(-lid);
        sides.above.push_back(lid);
    }
    const Face below = add_face(sides.below);
    add_face(sides.above);
    return below;
}

void FaceLattice::divide(Face face, const Level& level, Division& division) {
    for_each_part(face, [&](Face part) {
        const unsigned reached = sides_reached(part, level);
        if (reached == 0) return division.within.push_back(part);
        if (reached == kBelow) return division.below.push_back(part);
        if (reached == kAbove) return division.above.push_back(part);

        const Face below = split(std::abs(part), level);
        nodes_.edit(std::abs(part) - 1).first_half = below;
        division.below.push_back(sign(part) * below);
        division.above.push_back(sign(part) * (below + 1));
    });
}

}  // namespace choron
