#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "math/box.h"

namespace choron {

/// The most elements that a scene may hold.
inline constexpr int kMaxElements = 5'000'000;

/// The indices of N vertices. Swapping two reverses the orientation.
template <std::size_t N>
using Simplex = std::array<int, N>;

using Triangle = Simplex<3>;
using Tetrahedron = Simplex<4>;
using Pentachoron = Simplex<5>;

/// Simplices of N vertices each, in 4D space.
template <std::size_t N>
struct Mesh {
    Points vertices;
    std::vector<Simplex<N>> elements;

    int vertex_count() const { return static_cast<int>(vertices.cols()); }
    int element_count() const { return static_cast<int>(elements.size()); }
};

/// Pentachora of positive volume that fill a solid.
using SolidMesh = Mesh<5>;

/// Tetrahedra that bound a solid, with their `area_normal` pointing out of it.
using SurfaceMesh = Mesh<4>;

/// A 3D model lies in the space w = 0. These fill one, and bound one.
using TetMesh = Mesh<4>;
using TriMesh = Mesh<3>;

/// The facet opposite one corner, oriented as part of the simplex's boundary.
template <std::size_t N>
Simplex<N - 1> facet(const Simplex<N>& simplex, std::size_t corner) {
    Simplex<N - 1> result{};
    for (std::size_t i = 0; i + 1 < N; ++i) result[i] = simplex[i < corner ? i : i + 1];
    if constexpr (N > 2) {
        if (corner % 2 == 1) std::swap(result[0], result[1]);
    }
    return result;
}

/// The first corner that is this vertex, or -1. It is branchless.
inline int corner_of(const Pentachoron& element, int vertex) {
    int corner = -1;
    for (int i = 4; i >= 0; --i) corner = element[i] == vertex ? i : corner;
    return corner;
}

/// Sorts the vertices, and returns +1 if that kept the orientation and -1 if it reversed it.
template <std::size_t N>
int sort_vertices(Simplex<N>& simplex) {
    int sign = 1;
    for (std::size_t i = 1; i < N; ++i) {
        for (std::size_t j = i; j > 0 && simplex[j] < simplex[j - 1]; --j) {
            std::swap(simplex[j], simplex[j - 1]);
            sign = -sign;
        }
    }
    return sign;
}

/// The edges from corner 0 to the others, as columns: Dm at rest, and Ds when deformed.
template <std::size_t N>
Eigen::Matrix<double, 4, N - 1> edge_matrix(const Points& x, const Simplex<N>& simplex) {
    Eigen::Matrix<double, 4, N - 1> edges;
    for (std::size_t i = 1; i < N; ++i) edges.col(i - 1) = x.col(simplex[i]) - x.col(simplex[0]);
    return edges;
}

template <std::size_t N>
Vec4 centroid(const Points& x, const Simplex<N>& simplex) {
    return x(Eigen::all, simplex).rowwise().mean();
}

template <std::size_t N>
Box bounding_box(const Points& x, const Simplex<N>& simplex) {
    Box box;
    for (const int vertex : simplex) box.add(x.col(vertex));
    return box;
}

/// det(Dm) / 4!, where a tetrahedron in 3D has 3!.
inline double signed_volume(const Points& x, const Pentachoron& element) {
    return edge_matrix(x, element).determinant() / 24.0;
}

/// A tetrahedron's normal, as long as its 3D volume.
inline Vec4 area_normal(const Points& x, const Tetrahedron& tetrahedron) {
    const auto edges = edge_matrix(x, tetrahedron);
    return cross(edges.col(0), edges.col(1), edges.col(2)) / 6.0;
}

/// The same two for the simplices of a 3D model.
inline double signed_volume(const Points& x, const Tetrahedron& element) {
    return edge_matrix(x, element).topRows<3>().determinant() / 6.0;
}

inline Vec4 area_normal(const Points& x, const Triangle& triangle) {
    const auto edges = edge_matrix(x, triangle);
    return cross(edges.col(0), edges.col(1), Vec4::UnitW()) / 2.0;
}

template <std::size_t N>
void reverse(Simplex<N>& simplex) {
    std::swap(simplex[N - 2], simplex[N - 1]);
}

template <std::size_t N>
void reverse_all(std::vector<Simplex<N>>& simplices) {
    for (Simplex<N>& simplex : simplices) reverse(simplex);
}

/// Drops the vertices that no element uses. The others keep their order.
template <std::size_t N>
void drop_unused_vertices(Mesh<N>& mesh) {
    std::vector<int> new_index(mesh.vertex_count(), -1);
    for (const Simplex<N>& element : mesh.elements) {
        for (const int vertex : element) new_index[vertex] = 0;
    }
    int count = 0;
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (new_index[vertex] < 0) continue;
        mesh.vertices.col(count) = mesh.vertices.col(vertex);
        new_index[vertex] = count++;
    }
    mesh.vertices.conservativeResize(4, count);
    for (Simplex<N>& element : mesh.elements) {
        for (int& vertex : element) vertex = new_index[vertex];
    }
}

template <std::size_t N>
bool has_repeated_vertex(Simplex<N> simplex) {
    sort_vertices(simplex);
    return std::ranges::adjacent_find(simplex) != simplex.end();
}

double volume(const SolidMesh& mesh);

/// The 3D measure of a surface.
double volume(const SurfaceMesh& mesh);

/// Reverses the elements of negative volume.
void orient(SolidMesh& mesh);

Points to_points(const std::vector<Vec4>& vectors);

}  // namespace choron
