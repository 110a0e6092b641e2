#include "geometry/shapes.h"

#include <algorithm>
#include <cmath>

#include "geometry/refine.h"
#include "geometry/surface.h"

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

/// Divides the longest cells further for as long as that brings the count of elements nearer.
template <int N>
std::array<int, N> grid_cells(const Eigen::Matrix<double, N, 1>& size, double per_cell,
                              int elements) {
    Eigen::Matrix<double, N, 1> cells = Eigen::Matrix<double, N, 1>::Ones();
    while (true) {
        int axis = 0;
        size.cwiseQuotient(cells).maxCoeff(&axis);
        const double now = per_cell * cells.prod();
        const double next = now * (cells[axis] + 1.0) / cells[axis];
        if (std::sqrt(now * next) > elements || next > kMaxElements) break;
        cells[axis] += 1.0;
    }
    std::array<int, N> result{};
    Eigen::Matrix<int, N, 1>::Map(result.data()) = cells.template cast<int>();
    return result;
}

/// Takes the boundary of the tesseract [-1, 1]^4 to the unit sphere, with an even spacing.
Vec4 onto_sphere(const Vec4& x) {
    return Vec4((radians(45.0) * x).array().tan()).normalized();
}

void scale_to_volume(SolidMesh& mesh, double wanted) {
    mesh.vertices *= std::pow(wanted / volume(mesh), 0.25);
}

double ball_volume(double radius) {
    return std::numbers::pi * std::numbers::pi / 2.0 * std::pow(radius, 4);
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

/// A hollow ball. One that is to be halved has a seam round its equator.
SolidMesh shell_mesh(double radius, double cavity_radius, int elements, bool has_equator) {
    // The sphere is a tesseract's boundary, of 48 n^3 tetrahedra, and each prism on one makes four
    // pentachora. A cell is about 1.5 radius / n wide, and the layers are about as thick.
    const double wall = 1.0 - cavity_radius / radius;
    const int layers = std::max(
        1,
        static_cast<int>(std::lround(std::pow(elements / 192.0 * std::pow(wall / 1.5, 3), 0.25))));
    const int n = std::max(2, static_cast<int>(std::cbrt(elements / (192.0 * layers)) + 0.3));
    const SolidMesh tesseract =
        box_mesh(Vec4::Constant(2.0), {n, has_equator ? n + n % 2 : n, n, n});
    const SurfaceMesh sphere = boundary(tesseract).at(tesseract.vertices);
    const int count = sphere.vertex_count();

    SolidMesh mesh{.vertices = Points(4, (layers + 1) * count)};
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        const int layer = vertex / count;
        mesh.vertices.col(vertex) =
            (1.0 - wall * layer / layers) * onto_sphere(sphere.vertices.col(vertex % count));
    }
    for (Tetrahedron base : sphere.elements) {
        // Taking the corners in the order of their numbers makes neighbouring prisms conform.
        sort_vertices(base);
        for (int prism_part = 0; prism_part < 4 * layers; ++prism_part) {
            const int step = prism_part % 4;
            const int first = prism_part / 4 * count;
            Pentachoron& element = mesh.elements.emplace_back();
            for (int i = 0; i < 5; ++i)
                element[i] = first + (i <= step ? base[i] : base[i - 1] + count);
        }
    }
    orient(mesh);
    scale_to_volume(mesh, ball_volume(radius) - ball_volume(cavity_radius));
    return mesh;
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
    return grid_cells<4>(size, 24.0, elements);
}

std::array<int, 3> sheet_cells(const Vec3& size, int elements) {
    return grid_cells<3>(size, 6.0, elements);
}

SurfaceMesh sheet_mesh(const Vec3& size, const std::array<int, 3>& cells) {
    const SolidMesh slab =
        box_mesh({size[0], 1.0, size[1], size[2]}, {cells[0], 1, cells[1], cells[2]});
    SurfaceMesh top{.vertices = slab.vertices};
    for (const Pentachoron& element : slab.elements) {
        const auto heights = slab.vertices(1, element);
        int lowest = 0;
        heights.minCoeff(&lowest);
        if ((heights.array() > 0.0).count() == 4) top.elements.push_back(facet(element, lowest));
    }
    top.vertices.row(1).setZero();
    drop_unused_vertices(top);
    return top;
}

Vec4 cube_to_ball(const Vec4& x) {
    return std::sqrt(1.0 - (1.0 - x.array().square()).prod()) * onto_sphere(x);
}

SolidMesh ball_mesh(double radius, int elements) {
    GridCells cells = box_cells(Vec4::Ones(), elements / 16);
    for (int& count : cells) count *= 2;
    SolidMesh mesh = box_mesh(Vec4::Constant(2.0), cells);
    for (auto x : mesh.vertices.colwise()) x = cube_to_ball(x);
    scale_to_volume(mesh, ball_volume(radius));
    return mesh;
}

SolidMesh hollow_ball_mesh(double radius, double cavity_radius, int elements) {
    return shell_mesh(radius, cavity_radius, elements, false);
}

SolidMesh bowl_mesh(double radius, double cavity_radius, int elements) {
    SolidMesh mesh = shell_mesh(radius, cavity_radius, 2 * elements, true);
    std::erase_if(mesh.elements, [&](const Pentachoron& element) {
        return centroid(mesh.vertices, element).y() > 0.0;
    });
    drop_unused_vertices(mesh);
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
