// Whether a lattice that has been read from a file can be used.

#include <algorithm>
#include <utility>

#include "geometry/cutting/face_lattice.h"

namespace choron {
namespace {

constexpr int kVacant = -1;
constexpr Pentachoron kNoOrigins{kVacant, kVacant, kVacant, kVacant, kVacant};

/// Returns false if no element could have all these origins.
bool add_origins(Pentachoron& set, std::span<const int> origins) {
    for (const int origin : origins) {
        if (origin == kVacant || corner_of(set, origin) >= 0) continue;
        const int vacancy = corner_of(set, kVacant);
        if (vacancy < 0) return false;
        set[vacancy] = origin;
    }
    return true;
}

bool has_origins(const Pentachoron& corners, const Pentachoron& set) {
    return std::ranges::all_of(
        set, [&](int origin) { return origin == kVacant || corner_of(corners, origin) >= 0; });
}

bool is_sound_point(const LatticePoint& point) {
    int last = kVacant;
    for (int i = 0; i < point.count; ++i) {
        if (point.origins[i] <= std::exchange(last, point.origins[i])) return false;
    }
    return point.count > 0;
}

}  // namespace

bool FaceLattice::is_sound(Face face) const {
    const Node& own = node(face);
    const int dimension = own.dimension;
    const int sides = own.sides;
    const Face half = own.first_half;
    if (dimension > 3 || own.apex < 0 || own.apex >= points_.size()) return false;
    if (!is_sound_point(points_[own.apex])) return false;
    if (dimension == 0) return sides == 0 && half == 0;
    if (own.first_side < 0 || own.first_side > sides_.size() - sides) return false;
    if (sides == 0 || (dimension == 1 && sides != 2)) return false;
    for (int i = 0; i < sides; ++i) {
        if (!has_face(sides_[own.first_side + i], dimension - 1)) return false;
    }
    return half == 0 || (half > face && has_face(half, dimension) && has_face(half + 1, dimension));
}

// Sides are of a lower dimension and halves are later, so this order meets both before their face.
std::optional<FaceLattice::Supports> FaceLattice::find_supports() const {
    Supports supports(face_count() + 1, kNoOrigins);
    bool fits = true;
    for (unsigned dimension = 0; dimension < 4; ++dimension) {
        for (Face face = face_count(); face > 0; --face) {
            const Node& own = node(face);
            if (own.dimension != dimension) continue;
            const auto add = [&](Face part) {
                fits &= add_origins(supports[face], supports[std::abs(part)]);
            };
            const LatticePoint& oldest = points_[own.apex];
            fits &= add_origins(supports[face], std::span(oldest.origins).first(oldest.count));
            for (int i = 0; std::cmp_less(i, own.sides); ++i) add(sides_[own.first_side + i]);
            if (own.first_half == 0) continue;
            add(own.first_half);
            add(own.first_half + 1);
        }
    }
    if (!fits) return std::nullopt;
    return supports;
}

// A branch has one way in, so the tree has no loops; and the way to it spans its face.
bool FaceLattice::is_tree_sound(const Supports& supports) const {
    struct Way {
        int branch;
        int depth;
        Pentachoron origins;
    };
    std::vector<Way> open;
    open.reserve(roots_.size());
    for (int i = 0; i < roots_.size(); ++i) open.push_back({roots_[i], 0, {i, i, i, i, i}});
    std::vector<bool> is_reached(branches_.size());
    while (!open.empty()) {
        auto [index, depth, origins] = open.back();
        open.pop_back();
        if (index < 0) continue;
        if (index >= branches_.size() || is_reached[index] || depth > 3) return false;
        is_reached[index] = true;
        const auto [origin, face, first_child, next_sibling] = branches_[index];
        if (depth > 0) origins[depth] = origin;
        if (face != 0 && !(has_face(face, depth) && has_origins(origins, supports[std::abs(face)])))
            return false;
        open.push_back({first_child, depth + 1, origins});
        open.push_back({next_sibling, depth, origins});
    }
    return true;
}

bool FaceLattice::is_sound(std::span<const Placement> placements, int dimension) const {
    for (Face face = 1; face <= face_count(); ++face) {
        if (!is_sound(face)) return false;
    }
    const std::optional<Supports> supports = find_supports();
    return supports && is_tree_sound(*supports) &&
           std::ranges::all_of(placements, [&](const Placement& placed) {
               return has_face(placed.face, dimension) &&
                      has_origins(placed.origins, (*supports)[std::abs(placed.face)]);
           });
}

}  // namespace choron
