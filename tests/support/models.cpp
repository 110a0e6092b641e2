#include "support/models.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/adjacency.h"

namespace choron::test {

TetMesh cubes_at(const std::vector<Eigen::Vector3i>& places) {
    TetMesh model;
    std::map<std::array<int, 3>, int> numbers;
    std::vector<Vec4> vertices;
    const auto number_of = [&](const Eigen::Vector3i& at) {
        const auto [entry, is_new] = numbers.try_emplace({at.x(), at.y(), at.z()}, numbers.size());
        if (is_new) vertices.emplace_back(at.x(), at.y(), at.z(), 0.0);
        return entry->second;
    };
    for (const Eigen::Vector3i& place : places) {
        std::array axes{0, 1, 2};
        do {
            Eigen::Vector3i at = place;
            Tetrahedron element{number_of(at)};
            for (int i = 0; i < 3; ++i)
                element[i + 1] = number_of(at += Eigen::Vector3i::Unit(axes[i]));
            model.elements.push_back(element);
        } while (std::ranges::next_permutation(axes).found);
    }
    model.vertices = to_points(vertices);
    for (Tetrahedron& element : model.elements) {
        if (signed_volume(model.vertices, element) < 0.0) reverse(element);
    }
    return model;
}

TetMesh ell_model() {
    return cubes_at({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
}

TriMesh surface_of(const TetMesh& model) {
    TriMesh surface = outer_facets(model);
    drop_unused_vertices(surface);
    return surface;
}

TriMesh torus_surface(double ring, double radius, int n) {
    TriMesh torus{Points(4, 2 * n * n)};
    const auto number = [n](int i, int j) { return i % (2 * n) * n + j % n; };
    for (int i = 0; i < 2 * n; ++i) {
        for (int j = 0; j < n; ++j) {
            const double u = std::numbers::pi * i / n;
            const double v = 2.0 * std::numbers::pi * j / n;
            const double out = ring + radius * std::cos(v);
            torus.vertices.col(number(i, j)) << out * std::cos(u), radius * std::sin(v),
                out * std::sin(u), 0.0;
            torus.elements.push_back({number(i, j), number(i + 1, j + 1), number(i + 1, j)});
            torus.elements.push_back({number(i, j), number(i, j + 1), number(i + 1, j + 1)});
        }
    }
    return torus;
}

TriMesh sphere_surface(double radius, int n) {
    std::vector<Eigen::Vector3i> places(static_cast<std::size_t>(n) * n * n);
    for (int i = 0; i < n * n * n; ++i) places[i] = {i % n, i / n % n, i / n / n};
    TriMesh sphere = surface_of(cubes_at(places));
    for (auto x : sphere.vertices.colwise())
        x = radius * (x - n / 2.0 * Vec4(1, 1, 1, 0)).normalized();
    return sphere;
}

TriMesh joined(TriMesh first, const TriMesh& second, const Vec4& shift) {
    const int count = first.vertex_count();
    first.vertices.conservativeResize(4, count + second.vertex_count());
    first.vertices.rightCols(second.vertex_count()) = second.vertices.colwise() + shift;
    for (const auto [a, b, c] : second.elements)
        first.elements.push_back({count + a, count + b, count + c});
    return first;
}

double volume_within(const TriMesh& surface) {
    double sum = 0.0;
    for (const Triangle& triangle : surface.elements)
        sum += Eigen::Matrix3d(surface.vertices.topRows<3>()(Eigen::all, triangle)).determinant();
    return std::abs(sum) / 6.0;
}

std::string obj_of(const TriMesh& surface) {
    std::string text;
    for (const auto x : surface.vertices.colwise())
        text += fmt::format("v {} {} {}\n", x[0], x[1], x[2]);
    for (const auto [a, b, c] : surface.elements)
        text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    return text;
}

std::string medit_of(const TetMesh& model) {
    std::string text =
        fmt::format("MeshVersionFormatted 2\nDimension 3\nVertices\n{}\n", model.vertex_count());
    for (const auto x : model.vertices.colwise())
        text += fmt::format("{} {} {} 0\n", x[0], x[1], x[2]);
    text += fmt::format("Tetrahedra\n{}\n", model.element_count());
    for (const auto [a, b, c, d] : model.elements)
        text += fmt::format("{} {} {} {} 7\n", a + 1, b + 1, c + 1, d + 1);
    return text;
}

}  // namespace choron::test
