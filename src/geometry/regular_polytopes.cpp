#include "geometry/regular_polytopes.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "math/rotation.h"

namespace choron {
namespace {

using Directions = std::vector<Vec4>;

constexpr double kPhi = std::numbers::phi;
constexpr double kRoot5 = 2.0 * kPhi - 1.0;

enum class Orders : std::uint8_t { kAll, kEven };

/// The unit vectors made by reordering each seed's coordinates and changing their signs.
Directions orbit(const Directions& seeds, Orders orders = Orders::kAll) {
    std::set<std::array<double, 4>> found;
    Simplex<4> order{0, 1, 2, 3};
    do {
        Simplex<4> sorted = order;
        if (orders == Orders::kEven && sort_vertices(sorted) < 0) continue;
        for (const Vec4& seed : seeds) {
            const Vec4 unit = seed.normalized();
            for (unsigned signs = 0; signs < 16; ++signs) {
                std::array<double, 4> x{};
                for (unsigned i = 0; i < 4; ++i) {
                    x[i] = (signs >> i & 1U) == 0 ? unit[order[i]] : 0.0 - unit[order[i]];
                }
                found.insert(x);
            }
        }
    } while (std::ranges::next_permutation(order).found);

    Directions result;
    for (const std::array<double, 4>& x : found) result.emplace_back(x.data());
    return result;
}

/// Five unit vectors at equal angles to each other.
Directions simplex_normals() {
    const double side = kRoot5 / 4.0;
    return {{0, -1, 0, 0},
            {side, 0.25, side, side},
            {side, 0.25, -side, -side},
            {-side, 0.25, side, -side},
            {-side, 0.25, -side, side}};
}

Directions vertices_of_600_cell() {
    return orbit({{1, 0, 0, 0}, {1, 1, 1, 1}, {kPhi, 1, 1 / kPhi, 0}}, Orders::kEven);
}

/// The 600-cell's cells are the sets of four vertices that are all 36 degrees apart.
Directions cell_centres_of_600_cell(const Directions& v) {
    const auto joined = [&](std::size_t i, std::size_t j) { return v[i].dot(v[j]) > 0.8; };
    Directions centres;
    for (std::size_t a = 0; a < v.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            for (std::size_t c = 0; c < b && joined(a, b); ++c) {
                for (std::size_t d = 0; d < c && joined(a, c) && joined(b, c); ++d) {
                    if (!joined(a, d) || !joined(b, d) || !joined(c, d)) continue;
                    centres.push_back((v[a] + v[b] + v[c] + v[d]).normalized());
                }
            }
        }
    }
    return centres;
}

/// A polytope's vertices and its cells' normals. Swapping them gives the dual.
struct DualPair {
    Directions vertices;
    Directions normals;
};

DualPair dual_pair(Regular kind) {
    const Directions axes = orbit({{1, 0, 0, 0}});
    const Directions corners = orbit({{1, 1, 1, 1}});
    if (kind == Regular::k8Cell) return {corners, axes};
    if (kind == Regular::k16Cell) return {axes, corners};
    if (kind == Regular::k24Cell) {
        return {orbit({{1, 1, 0, 0}}), orbit({{1, 0, 0, 0}, {1, 1, 1, 1}})};
    }
    if (kind == Regular::k5Cell) {
        DualPair pair{simplex_normals(), simplex_normals()};
        for (Vec4& vertex : pair.vertices) vertex = -vertex;
        return pair;
    }
    const Directions vertices = vertices_of_600_cell();
    const Directions centres = cell_centres_of_600_cell(vertices);
    return kind == Regular::k600Cell ? DualPair{vertices, centres} : DualPair{centres, vertices};
}

/// Puts a regular polygon's vertices in order, by always going on to the nearest.
void order_round_polygon(const Points& x, std::vector<int>& face) {
    for (auto last = face.begin(); last + 1 != face.end(); ++last) {
        const auto distance = [&](int vertex) { return (x.col(vertex) - x.col(*last)).norm(); };
        std::iter_swap(last + 1, std::ranges::min_element(last + 1, face.end(), {}, distance));
    }
}

/// A cell holds the vertices that lie furthest along its normal, and a face is what two share.
Polytope assemble(const DualPair& pair) {
    Polytope polytope{.vertices = to_points(pair.vertices)};
    std::vector<std::vector<int>> corners;
    for (const Vec4& normal : pair.normals) {
        const Eigen::VectorXd heights = polytope.vertices.transpose().lazyProduct(normal);
        const double top = heights.maxCoeff() - 1e-9;
        std::vector<int>& own = corners.emplace_back();
        for (int vertex = 0; vertex < heights.size(); ++vertex) {
            if (heights[vertex] > top) own.push_back(vertex);
        }
    }
    polytope.cells.resize(corners.size());
    for (std::size_t a = 0; a < corners.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            std::vector<int> face;
            std::ranges::set_intersection(corners[a], corners[b], std::back_inserter(face));
            if (face.size() < 3) continue;
            order_round_polygon(polytope.vertices, face);
            polytope.cells[a].push_back(static_cast<int>(polytope.faces.size()));
            polytope.cells[b].push_back(static_cast<int>(polytope.faces.size()));
            polytope.faces.push_back(face);
        }
    }
    return polytope;
}

}  // namespace

Polytope regular_polytope(Regular kind, double edge) {
    const DualPair pair = dual_pair(kind);
    Polytope polytope = assemble(pair);

    const Vec4 lowest = std::ranges::min(pair.normals, {}, [](const Vec4& n) { return n.y(); });
    const Mat4 stand = exp_rotation(wedge(lowest, -Vec4::UnitY()).normalized() *
                                    std::acos(std::min(1.0, -lowest.y())));
    const std::vector<int>& face = polytope.faces.front();
    const double scale = edge / (pair.vertices[face[0]] - pair.vertices[face[1]]).norm();
    polytope.vertices = (scale * stand).lazyProduct(polytope.vertices).eval();
    return polytope;
}

}  // namespace choron
