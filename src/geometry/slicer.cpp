#include "geometry/slicer.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace choron {
namespace {

/// Every case is one of three, with the corners renamed in a way that keeps the orientation.
std::array<SliceCase, 16> make_slice_cases() {
    std::array<SliceCase, 16> cases{};
    Tetrahedron order{0, 1, 2, 3};
    do {
        Tetrahedron sorted = order;
        if (sort_vertices(sorted) < 0) continue;
        const auto [a, b, c, d] = order;
        cases[1 << a] = {3, {{{a, b}, {a, c}, {a, d}}}};
        cases[1 << a | 1 << b] = {4, {{{a, c}, {a, d}, {b, d}, {b, c}}}};
        cases[15 ^ 1 << a] = {3, {{{b, a}, {d, a}, {c, a}}}};
    } while (std::ranges::next_permutation(order).found);
    return cases;
}

}  // namespace

const std::array<SliceCase, 16>& slice_cases() {
    static const std::array<SliceCase, 16> cases = make_slice_cases();
    return cases;
}

void snap_to_slice(Points& local, double scale) {
    const double rounding = 16.0 * std::numeric_limits<double>::epsilon() * scale;
    for (double& w : local.row(3)) {
        if (std::abs(w) <= rounding) w = 0.0;
    }
}

std::vector<Vec3> slice_corners(const Points& x, std::span<const Tetrahedron> tetrahedra,
                                const Frame& frame) {
    if (tetrahedra.empty()) return {};
    Points local = x;
    frame.inverse().move(local);
    snap_to_slice(local, x.cwiseAbs().maxCoeff());

    const std::array<SliceCase, 16>& cases = slice_cases();
    std::vector<Vec3> corners;
    for (const Tetrahedron& tetrahedron : tetrahedra) {
        int mask = 0;
        for (int i = 0; i < 4; ++i) mask |= local(3, tetrahedron[i]) < 0.0 ? 1 << i : 0;
        const SliceCase& section = cases[mask];

        for (int last = 2; last < section.count; ++last) {
            for (const int i : {0, last - 1, last}) {
                const auto [below, above] = section.edges[i];
                corners.push_back(
                    crossing(local.col(tetrahedron[below]), local.col(tetrahedron[above])));
            }
        }
    }
    return corners;
}

}  // namespace choron
