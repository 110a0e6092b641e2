#include "geometry/cut_mesh.h"

#include <cmath>
#include <utility>

namespace choron {
namespace {

Tetrahedron first_four(const Pentachoron& element) {
    return {element[0], element[1], element[2], element[3]};
}

double whole_volume(const CutMesh& cut_mesh, int e, const Points& x) {
    const Pentachoron& element = cut_mesh.mesh.elements[e];
    return cut_mesh.is_sheet() ? area_normal(x, first_four(element)).norm()
                               : signed_volume(x, element);
}

/// Fills in all but the surface, for a mesh that has not been cut.
template <std::size_t N>
void make_whole(CutMesh& cut_mesh, const std::vector<std::array<int, N>>& neighbours) {
    const SolidMesh& mesh = cut_mesh.mesh;
    CellFraction whole{.corners = Vec5::Zero(), .corners_inside = (1U << N) - 1};
    whole.corners.head<N>().setConstant(1.0 / N);
    cut_mesh.fractions = {whole};
    cut_mesh.corner_count = N;

    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        cut_mesh.ancestry.push_back({vertex, vertex, vertex});
    }
    cut_mesh.tags.reserve(mesh.elements.size());
    for (int e = 0; e < mesh.element_count(); ++e) {
        cut_mesh.tags.push_back({whole_volume(cut_mesh, e, mesh.vertices)});
        for (int corner = 0; std::cmp_less(corner, N); ++corner) {
            const int other = neighbours[e][corner];
            if (other < e)
                cut_mesh.facets.push_back({e, std::max(other, kNoNeighbour), 0, 0, 1.0, corner});
        }
    }
    cut_mesh.facets.shrink_to_fit();
    const double grid_cells = mesh.element_count() / (N == 5 ? 24.0 : 6.0);
    cut_mesh.cell_size = std::pow(cut_mesh.volume() / grid_cells, 1.0 / (N - 1));
}

}  // namespace

CutMesh::CutMesh(SolidMesh solid) : mesh(std::move(solid)) {
    const auto neighbours = find_neighbours(mesh.elements);
    make_whole(*this, neighbours);
    surface = boundary(mesh, neighbours);
}

CutMesh::CutMesh(const SurfaceMesh& sheet) : mesh{.vertices = sheet.vertices} {
    for (const auto [a, b, c, d] : sheet.elements) {
        surface.sources.push_back({mesh.element_count()});
        mesh.elements.push_back({a, b, c, d, a});
    }
    make_whole(*this, find_neighbours(sheet.elements));
    surface.tetrahedra = sheet.elements;
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) surface.points.add_vertex(vertex);
}

double CutMesh::volume() const {
    double sum = 0.0;
    for (int e = 0; e < mesh.element_count(); ++e) sum += volume_of(e);
    return sum;
}

double CutMesh::volume_of(int e, const Points& x) const {
    return fraction(e).share() * whole_volume(*this, e, x);
}

Vec4 CutMesh::rest_normal(int e) const {
    if (!is_sheet()) return Vec4::Zero();
    return area_normal(mesh.vertices, first_four(mesh.elements[e])).normalized();
}

Mat4 CutMesh::inverse_edges(int e) const {
    Mat4 edges = edge_matrix(mesh.vertices, mesh.elements[e]);
    if (!is_sheet()) return edges.inverse();
    edges.col(3) = rest_normal(e);
    Mat4 inverse = edges.inverse();
    inverse.row(3).setZero();
    return inverse;
}

Eigen::Matrix<double, 4, 5> CutMesh::shape_gradients(int e) const {
    Eigen::Matrix<double, 4, 5> G;
    G.rightCols<4>() = inverse_edges(e).transpose();
    G.col(0) = -G.rightCols<4>().rowwise().sum();
    return G;
}

Pentachoron CutMesh::origins(int e) const {
    Pentachoron result = mesh.elements[e];
    for (int& vertex : result) vertex = ancestry[vertex].origin;
    return result;
}

void CutMesh::shift_ids(int first, int shift) {
    for (Ancestry& vertex : ancestry) {
        if (vertex.id >= first) vertex.id += shift;
        if (vertex.parent >= first) vertex.parent += shift;
    }
}

Face CutMesh::face_of(Facet& facet) {
    if (facet.face != 0) return facet.face;
    const Pentachoron corners = origins(facet.inner);
    return facet.face = is_sheet()
                            ? lattice.simplex(choron::facet(first_four(corners), facet.corner))
                            : lattice.simplex(choron::facet(corners, facet.corner));
}

}  // namespace choron
