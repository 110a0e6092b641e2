#include "geometry/triangle_mesh.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <map>

#include "base/disjoint_sets.h"
#include "geometry/adjacency.h"

namespace choron {
namespace {

/// Twice the triangle's area, along its normal.
Vec3 doubled_area(const TriangleMesh& mesh, const Triangle& triangle) {
    const Vec3& a = mesh.vertices[triangle[0]];
    return (mesh.vertices[triangle[1]] - a).cross(mesh.vertices[triangle[2]] - a);
}

}  // namespace

void TriangleMesh::append(const TriangleMesh& other) {
    const int shift = static_cast<int>(vertices.size());
    vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
    for (const auto [a, b, c] : other.triangles) {
        triangles.push_back({a + shift, b + shift, c + shift});
    }
}

TriangleMesh weld(std::span<const Vec3> corners) {
    // A corner is known by the first one that equals it.
    std::map<std::array<double, 3>, int> first_at;
    std::vector<Triangle> triangles;
    for (int start = 0; start < std::ssize(corners); start += 3) {
        Triangle t{};
        for (int i = 0; i < 3; ++i) {
            const Vec3& x = corners[start + i];
            t[i] = first_at.try_emplace({x[0], x[1], x[2]}, start + i).first->second;
        }
        if (!has_repeated_vertex(t)) triangles.push_back(t);
    }

    TriangleMesh mesh{.triangles = cancel_opposites(triangles)};
    std::vector<int> vertex_of(corners.size(), -1);
    for (Triangle& triangle : mesh.triangles) {
        for (int& corner : triangle) {
            if (vertex_of[corner] < 0) {
                vertex_of[corner] = static_cast<int>(mesh.vertices.size());
                mesh.vertices.push_back(corners[corner]);
            }
            corner = vertex_of[corner];
        }
    }
    return mesh;
}

double volume(const TriangleMesh& mesh) {
    double sum = 0.0;
    for (const Triangle& triangle : mesh.triangles) {
        sum += (mesh.vertices[triangle[0]] - mesh.vertices[0]).dot(doubled_area(mesh, triangle));
    }
    return sum / 6.0;
}

double area(const TriangleMesh& mesh) {
    double sum = 0.0;
    for (const Triangle& triangle : mesh.triangles) sum += doubled_area(mesh, triangle).norm();
    return sum / 2.0;
}

bool is_closed(const TriangleMesh& mesh) {
    return open_edges(mesh.triangles).empty();
}

double enclosed_volume(const TriangleMesh& mesh) {
    DisjointSets sets(static_cast<int>(mesh.vertices.size()));
    for (const Triangle& triangle : mesh.triangles) sets.join_all(triangle);
    const DisjointSets::Labels parts = sets.labels();
    std::vector<bool> is_open(parts.count);
    for (const Simplex<2>& edge : open_edges(mesh.triangles))
        is_open[parts.of_item[edge[0]]] = true;

    TriangleMesh closed = mesh;
    std::erase_if(closed.triangles,
                  [&](const Triangle& t) { return is_open[parts.of_item[t[0]]]; });
    return volume(closed);
}

std::optional<double> first_hit(const TriangleMesh& mesh, const Ray& ray) {
    std::optional<double> first;
    for (const Triangle& triangle : mesh.triangles) {
        // Cramer's rule for origin + t direction = a + u (b - a) + v (c - a).
        const Vec3& a = mesh.vertices[triangle[0]];
        const Vec3 normal = doubled_area(mesh, triangle);
        const double determinant = -ray.direction.dot(normal);
        if (determinant == 0.0) continue;
        const Vec3 moment = (ray.origin - a).cross(ray.direction) / determinant;
        const double u = (mesh.vertices[triangle[2]] - a).dot(moment);
        const double v = -(mesh.vertices[triangle[1]] - a).dot(moment);
        const double t = (ray.origin - a).dot(normal) / determinant;

        // The slack keeps a ray from slipping between two triangles.
        const bool inside = std::min({u, v, 1.0 - u - v}) >= -1e-9;
        if (inside && t > 0.0 && (!first || t < *first)) first = t;
    }
    return first;
}

}  // namespace choron
