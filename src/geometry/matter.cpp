#include "geometry/matter.h"

#include <cmath>
#include <utility>

namespace choron {
namespace {

Tetrahedron first_four(const Pentachoron& element) {
    return {element[0], element[1], element[2], element[3]};
}

double whole_volume(const Matter& matter, int e, const Points& x) {
    const Pentachoron& element = matter.mesh.elements[e];
    return matter.is_sheet() ? area_normal(x, first_four(element)).norm()
                             : signed_volume(x, element);
}

/// Fills in all but the surface, for a mesh that has not been cut.
template <std::size_t N>
void make_whole(Matter& matter, const std::vector<std::array<int, N>>& neighbours) {
    const SolidMesh& mesh = matter.mesh;
    Filling whole{.corners = Vec5::Zero(), .corners_inside = (1U << N) - 1};
    whole.corners.head<N>().setConstant(1.0 / N);
    matter.fillings = {whole};
    matter.corner_count = N;

    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        matter.ancestry.push_back({vertex, vertex, vertex});
    }
    matter.tags.reserve(mesh.elements.size());
    for (int e = 0; e < mesh.element_count(); ++e) {
        matter.tags.push_back({whole_volume(matter, e, mesh.vertices)});
        for (int corner = 0; std::cmp_less(corner, N); ++corner) {
            const int other = neighbours[e][corner];
            if (other < e)
                matter.walls.push_back({e, std::max(other, kNoNeighbour), 0, 0, 1.0, corner});
        }
    }
    matter.walls.shrink_to_fit();
    const double grid_cells = mesh.element_count() / (N == 5 ? 24.0 : 6.0);
    matter.cell_size = std::pow(matter.volume() / grid_cells, 1.0 / (N - 1));
}

}  // namespace

Matter::Matter(SolidMesh solid) : mesh(std::move(solid)) {
    const auto neighbours = find_neighbours(mesh.elements);
    make_whole(*this, neighbours);
    surface = boundary(mesh, neighbours);
}

Matter::Matter(const SurfaceMesh& sheet) : mesh{.vertices = sheet.vertices} {
    for (const auto [a, b, c, d] : sheet.elements) {
        surface.sources.push_back({mesh.element_count()});
        mesh.elements.push_back({a, b, c, d, a});
    }
    make_whole(*this, find_neighbours(sheet.elements));
    surface.tetrahedra = sheet.elements;
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) surface.points.add_vertex(vertex);
}

double Matter::volume() const {
    double sum = 0.0;
    for (int e = 0; e < mesh.element_count(); ++e) sum += volume_of(e);
    return sum;
}

double Matter::volume_of(int e, const Points& x) const {
    return filling(e).share() * whole_volume(*this, e, x);
}

Vec4 Matter::rest_normal(int e) const {
    if (!is_sheet()) return Vec4::Zero();
    return area_normal(mesh.vertices, first_four(mesh.elements[e])).normalized();
}

Mat4 Matter::inverse_edges(int e) const {
    Mat4 edges = edge_matrix(mesh.vertices, mesh.elements[e]);
    if (!is_sheet()) return edges.inverse();
    edges.col(3) = rest_normal(e);
    Mat4 inverse = edges.inverse();
    inverse.row(3).setZero();
    return inverse;
}

Eigen::Matrix<double, 4, 5> Matter::shape_gradients(int e) const {
    Eigen::Matrix<double, 4, 5> G;
    G.rightCols<4>() = inverse_edges(e).transpose();
    G.col(0) = -G.rightCols<4>().rowwise().sum();
    return G;
}

Pentachoron Matter::origins(int e) const {
    Pentachoron result = mesh.elements[e];
    for (int& vertex : result) vertex = ancestry[vertex].origin;
    return result;
}

void Matter::shift_ids(int first, int shift) {
    for (Ancestry& vertex : ancestry) {
        if (vertex.id >= first) vertex.id += shift;
        if (vertex.parent >= first) vertex.parent += shift;
    }
}

Face Matter::face_of(Wall& wall) {
    if (wall.face != 0) return wall.face;
    const Pentachoron corners = origins(wall.inner);
    return wall.face = is_sheet() ? lattice.simplex(facet(first_four(corners), wall.corner))
                                  : lattice.simplex(facet(corners, wall.corner));
}

}  // namespace choron
