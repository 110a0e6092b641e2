#include "geometry/cutting/cell.h"

#include <algorithm>

namespace choron {
namespace {

std::vector<InnerSimplex> cone_without(const Matter& matter, int element, const Vec5& apex,
                                       const Chain& walls, int left_out_point) {
    const Pentachoron origins = matter.origins(element);
    std::vector<InnerSimplex> simplices;
    simplices.reserve(walls.size());
    for (const Face wall : walls) {
        matter.lattice.triangulate(wall, [&](std::span<const int> points, int sign) {
            if (points[0] == left_out_point) return;
            InnerSimplex& simplex = simplices.emplace_back(Mat5::Identity());
            simplex.col(0) = apex;
            for (int i = 0; i < std::ssize(points); ++i) {
                simplex.col(i + 1) = matter.lattice.point(points[i]).in(origins);
            }
            if (sign < 0) simplex.col(1).swap(simplex.col(2));
        });
    }
    return simplices;
}

}  // namespace

std::vector<InnerSimplex> cone(const Matter& matter, int element, const Vec5& apex,
                               const Chain& walls) {
    return cone_without(matter, element, apex, walls, -1);
}

std::vector<InnerSimplex> triangulate_cell(const Matter& matter, int element, const Chain& walls) {
    int oldest = matter.lattice.apex(walls.front());
    for (const Face wall : walls) oldest = std::min(oldest, matter.lattice.apex(wall));
    const Vec5 apex = matter.lattice.point(oldest).in(matter.origins(element));
    return cone_without(matter, element, apex, walls, oldest);
}

}  // namespace choron
