#include "geometry/shapes.h"

#include <algorithm>
#include <cmath>

#include "geometry/refine.h"

namespace choron {
namespace {

/// Adds the pentachora that are the paths of four moves from the vertex `start` to the opposite
/// corner of a cell, where a move adds one of `strides` to the index.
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
        // The cell that has this vertex as its lowest corner, if there is one.
        bool has_cell = true;
        int inner_corner = vertex;
        std::array<int, 4> outwards = strides;
        for (int axis = 0; axis < 4; ++axis) {
            const int layer = vertex / strides[axis] % (cells[axis] + 1);
            mesh.vertices(axis, vertex) = size[axis] * (layer - 0.5 * cells[axis]) / cells[axis];
            has_cell = has_cell && layer < cells[axis];
            if (layer < cells[axis] / 2) {
                inner_corner += strides[axis];
                outwards[axis] = -strides[axis];
            }
        }
        if (has_cell) add_paths(inner_corner, outwards, mesh.elements);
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
    GridCells cells = box_cells(Vec4::Ones(), elements / 16);
    for (int& count : cells) count *= 2;
    SolidMesh mesh = box_mesh(Vec4::Constant(2.0), cells);

    // The tesseract's middle stays as it is, and its boundary goes to the unit sphere.
    for (auto x : mesh.vertices.colwise()) {
        const double distance = std::sqrt(1.0 - (1.0 - x.array().square()).prod());
        const Vec4 evenly_spaced = (radians(45.0) * x).array().tan();
        x = distance * evenly_spaced.normalized();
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
