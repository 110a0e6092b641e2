#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace choron {

/// A surface in 3D, wound anticlockwise as seen from outside: what a slice is.
struct TriangleMesh {
    std::vector<Vec3> vertices;
    std::vector<Triangle> triangles;

    void append(const TriangleMesh& other);
};

/// Makes a mesh of loose triangles, given as three corners each, by joining equal corners. What
/// encloses nothing is dropped: triangles with a repeated corner, and pairs that lie back to back.
TriangleMesh weld(std::span<const Vec3> corners);

/// The sum of the signed cones over its triangles.
double volume(const TriangleMesh& mesh);

/// The same, without the connected parts that are open, such as the slice of a sheet.
double enclosed_volume(const TriangleMesh& mesh);

double area(const TriangleMesh& mesh);

/// Whether every edge is crossed as often in one direction as in the other.
bool is_closed(const TriangleMesh& mesh);

struct Ray {
    Vec3 origin;
    Vec3 direction;

    Vec3 at(double t) const { return origin + t * direction; }
};

/// The least t > 0 at which the ray meets the mesh, from either side.
std::optional<double> first_hit(const TriangleMesh& mesh, const Ray& ray);

}  // namespace choron
