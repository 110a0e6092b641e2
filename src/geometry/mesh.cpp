#include "geometry/mesh.h"

namespace choron {

double volume(const SolidMesh& mesh) {
    double sum = 0.0;
    for (const Pentachoron& element : mesh.elements) sum += signed_volume(mesh.vertices, element);
    return sum;
}

double volume(const SurfaceMesh& mesh) {
    double sum = 0.0;
    for (const Tetrahedron& element : mesh.elements) {
        sum += area_normal(mesh.vertices, element).norm();
    }
    return sum;
}

void orient(SolidMesh& mesh) {
    for (Pentachoron& element : mesh.elements) {
        if (signed_volume(mesh.vertices, element) < 0.0) reverse(element);
    }
}

Points to_points(const std::vector<Vec4>& vectors) {
    Points points(4, std::ssize(vectors));
    for (Eigen::Index i = 0; i < points.cols(); ++i) points.col(i) = vectors[i];
    return points;
}

}  // namespace choron
