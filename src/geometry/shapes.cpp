#include "geometry/shapes.h"

#include <algorithm>
#include <cmath>

#include "geometry/refine.h"
#include "geometry/regular_polytopes.h"

namespace choron {
namespace {

/// Adds the pentachora that are the monotone paths of four moves from the vertex `start`, where
/// a move adds one of `strides` to the index. Neighbouring cells that order their strides alike
/// get the same facets, so the mesh conforms.
void add_paths(int start, std::array<int, 4> strides, std::vector<Pentachoron>& elements) {
    std::ranges::sort(strides);
    do {
        Pentachoron& path = elements.emplace_back(Pentachoron{start});
        for (int i = 0; i < 4; ++i) path[i + 1] = path[i] + strides[i];
    } while (std::ranges::next_permutation(strides).found);
}

/// The centre of a regular polygon, then its corners, with one side at the bottom.
std::vector<Eigen::Vector2d> polygon_points(int sides, double radius) {
    std::vector<Eigen::Vector2d> points{{0.0, 0.0}};
    for (int i = 0; i < sides; ++i) {
        const double angle = std::numbers::pi * (2 * i + 1) / sides;
        points.emplace_back(radius * std::sin(angle), -radius * std::cos(angle));
    }
    return points;
}

/// Triangle i of the fan round a polygon's centre, with its vertices in ascending order.
Triangle fan_triangle(int i, int sides) {
    return i + 1 < sides ? Triangle{0, i + 1, i + 2} : Triangle{0, 1, sides};
}

}  // namespace

SolidMesh box_mesh(const Vec4& size, const GridCells& cells) {
    std::array<int, 4> strides{1};
    for (int axis = 1; axis < 4; ++axis) strides[axis] = strides[axis - 1] * (cells[axis - 1] + 1);

    SolidMesh mesh{.vertices = Points(4, strides[3] * (cells[3] + 1))};
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        bool starts_cell = true;
        for (int axis = 0; axis < 4; ++axis) {
            const int layer = vertex / strides[axis] % (cells[axis] + 1);
            mesh.vertices(axis, vertex) = size[axis] * (layer - 0.5 * cells[axis]) / cells[axis];
            starts_cell = starts_cell && layer < cells[axis];
        }
        if (starts_cell) add_paths(vertex, strides, mesh.elements);
    }
    orient(mesh);
    return mesh;
}

GridCells box_cells(const Vec4& size, int elements) {
    // Divide the longest cells further for as long as that brings the count nearer.
    Vec4 cells = Vec4::Ones();
    while (true) {
        int axis = 0;
        size.cwiseQuotient(cells).maxCoeff(&axis);
        const double now = 24.0 * cells.prod();
        const double next = now * (cells[axis] + 1.0) / cells[axis];
        if (std::sqrt(now * next) > elements || next > kMaxElements) break;
        cells[axis] += 1.0;
    }
    GridCells result{};
    Eigen::Vector4i::Map(result.data()) = cells.cast<int>();
    return result;
}

SolidMesh ball_mesh(double radius, int elements) {
    const Regular seed = elements < 400 ? Regular::k16Cell : Regular::k600Cell;
    SolidMesh mesh = fill_convex(regular_polytope(seed, 1.0));
    Eigen::Matrix<double, Eigen::Dynamic, 4> cell_normals(mesh.element_count(), 4);
    for (int e = 0; e < mesh.element_count(); ++e) {
        cell_normals.row(e) = area_normal(mesh.vertices, facet(mesh.elements[e], 0));
    }
    refine(mesh, elements);

    // Each shell of the polytope becomes a sphere.
    for (auto x : mesh.vertices.colwise()) {
        x = cell_normals.lazyProduct(x).maxCoeff() * x.normalized();
    }
    const double exact = std::numbers::pi * std::numbers::pi / 2.0;
    mesh.vertices *= radius * std::pow(exact / volume(mesh), 0.25);
    return mesh;
}

SolidMesh duoprism_mesh(const std::array<int, 2>& sides, const std::array<double, 2>& radii,
                        int elements) {
    const auto [p, q] = sides;
    std::vector<Vec4> vertices;
    for (const Eigen::Vector2d& xy : polygon_points(p, radii[0])) {
        for (const Eigen::Vector2d& zw : polygon_points(q, radii[1])) {
            vertices.emplace_back(xy[0], xy[1], zw[0], zw[1]);
        }
    }
    SolidMesh mesh{.vertices = to_points(vertices)};

    // The product of two triangles is six pentachora: the ways to take two steps through each.
    for (int pair = 0; pair < p * q; ++pair) {
        const std::array triangles{fan_triangle(pair / q, p), fan_triangle(pair % q, q)};
        std::array moves{0, 0, 1, 1};
        do {
            Pentachoron& path = mesh.elements.emplace_back();
            std::array at{0, 0};
            for (int i = 0; i < 5; ++i) {
                path[i] = triangles[0][at[0]] * (q + 1) + triangles[1][at[1]];
                if (i < 4) ++at[moves[i]];
            }
        } while (std::ranges::next_permutation(moves).found);
    }
    orient(mesh);
    refine(mesh, elements);
    return mesh;
}

}  // namespace choron
