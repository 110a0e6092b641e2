#include "archive/solid_check.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace choron {
namespace {

/// Whether the tables fit together, and their indices can be followed.
bool is_consistent(const CutMesh& cut_mesh) {
    const std::vector<Ancestry>& vertices = cut_mesh.ancestry;
    const Embedding& points = cut_mesh.surface.points;
    bool fits = !vertices.empty() && std::ssize(vertices) == cut_mesh.mesh.vertex_count() &&
                cut_mesh.tags.size() == cut_mesh.mesh.elements.size();
    const auto check = [&](int index, const auto& items) {
        fits &= index >= 0 && index < std::ssize(items);
    };
    for (const Pentachoron& element : cut_mesh.mesh.elements) {
        for (const int vertex : element) check(vertex, vertices);
    }
    for (const CutMesh::Tag& tag : cut_mesh.tags) check(tag.fraction, cut_mesh.fractions);
    for (const Facet& facet : cut_mesh.facets) {
        check(facet.inner, cut_mesh.tags);
        check(facet.corner, Pentachoron());
        if (!facet.is_bare()) check(facet.outer, cut_mesh.tags);
    }
    for (const VertexWeight& term : points.terms()) check(term.vertex, vertices);
    for (const Tetrahedron& tetrahedron : cut_mesh.surface.tetrahedra) {
        for (const int point : tetrahedron) check(point, points);
    }
    for (const Surface::Source& source : cut_mesh.surface.sources)
        check(source.element, cut_mesh.tags);
    int last_id = -1;
    for (const Ancestry& vertex : cut_mesh.ancestry) {
        fits &= vertex.id > std::exchange(last_id, vertex.id) && vertex.origin >= 0 &&
                vertex.parent >= 0 && vertex.parent <= vertex.id;
    }
    return fits;
}

/// Whether the faces that cuts have made lie in the elements on both sides of their facets.
bool has_sound_faces(const CutMesh& cut_mesh, const SolidHeader& header) {
    std::vector<FaceLattice::Placement> placements;
    for (const Facet& facet : cut_mesh.facets) {
        if (facet.face == 0) continue;
        placements.push_back({facet.face, cut_mesh.origins(facet.inner)});
        if (!facet.is_bare()) placements.push_back({facet.face, cut_mesh.origins(facet.outer)});
    }
    return cut_mesh.lattice.is_sound(placements, header.is_sheet ? 2 : 3);
}

/// Whether it has elements and a surface, and its numbers can be worked with. A cage's detail
/// may have flat elements.
bool has_shape(const CutMesh& cut_mesh, const SolidHeader& header) {
    const auto is_weight = [](const VertexWeight& term) { return std::abs(term.weight) < 1e3; };
    const auto has_volume = [](const CutMesh::Tag& tag) { return std::isfinite(tag.volume); };
    const auto is_fraction = [](const CellFraction& own) { return own.corners.allFinite(); };
    return std::isnormal(cut_mesh.cell_size) && cut_mesh.cell_size > 0.0 &&
           !cut_mesh.tags.empty() && (header.detail || !cut_mesh.surface.tetrahedra.empty()) &&
           (cut_mesh.mesh.vertices.array().abs() < 1e30).all() &&
           std::ranges::all_of(cut_mesh.surface.points.terms(), is_weight) &&
           std::ranges::all_of(cut_mesh.tags, has_volume) &&
           std::ranges::all_of(cut_mesh.fractions, is_fraction);
}

/// Whether each of a sheet's inner facets has a triangle to fold along.
bool has_hinges(const CutMesh& sheet) {
    return std::ranges::all_of(sheet.facets, [&](const Facet& facet) {
        if (facet.is_bare()) return true;
        const auto shared = [&](int own, int other) {
            return std::ranges::count_if(sheet.corners(own), [&](int vertex) {
                return std::ranges::count(sheet.corners(other), vertex) == 1;
            });
        };
        return shared(facet.inner, facet.outer) == 3 && shared(facet.outer, facet.inner) == 3;
    });
}

/// Whether the detail has one embedded vertex for each of its own, and lies within the cage's grid.
bool fits_its_cage(const CutMesh& cage, const SolidHeader& header) {
    const Solid& fine = *header.detail;
    const Box room = Box::around(cage.mesh.vertices);
    const Box box = Box::around(fine.mesh.vertices);
    const Grid& grid = header.grid;
    if (fine.detail || fine.is_sheet() || header.is_sheet || cage.mesh.elements.empty() ||
        cage.surface.points.size() != fine.mesh.vertex_count())
        return false;
    if (header.is_affine()) return cage.mesh.vertex_count() == 5;
    return std::max(room.distance(box.min), room.distance(box.max)) < grid.spacing.minCoeff() &&
           ((room.max - grid.origin).array() <= (Grid::kMostCells + 1) * grid.spacing.array())
               .all();
}

}  // namespace

bool is_sound(const CutMesh& cut_mesh, const SolidHeader& header) {
    return is_consistent(cut_mesh) && has_sound_faces(cut_mesh, header) &&
           has_shape(cut_mesh, header) && (!header.is_sheet || has_hinges(cut_mesh)) &&
           (!header.detail || fits_its_cage(cut_mesh, header));
}

}  // namespace choron
