#include "archive/solid_check.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace choron {
namespace {

/// Whether the tables fit together, and their indices can be followed.
bool is_consistent(const Matter& matter, const SolidRest& rest) {
    bool fits = !rest.vertices.empty() && matter.ancestry.size() == rest.vertices.size() &&
                matter.tags.size() == matter.mesh.elements.size() &&
                matter.surface.sources.size() == matter.surface.tetrahedra.size() &&
                std::ranges::none_of(rest.blend_sizes, [](int size) { return size < 1; }) &&
                std::accumulate(rest.blend_sizes.begin(), rest.blend_sizes.end(), std::size_t{0}) ==
                    rest.blend_terms.size();
    const auto check = [&](int index, const auto& items) {
        fits &= index >= 0 && index < std::ssize(items);
    };
    for (const Pentachoron& element : matter.mesh.elements) {
        for (const int vertex : element) check(vertex, rest.vertices);
    }
    for (const Matter::Tag& tag : matter.tags) check(tag.filling, matter.fillings);
    for (const Wall& wall : matter.walls) {
        check(wall.inner, matter.tags);
        check(wall.corner, Pentachoron());
        if (!wall.is_bare()) check(wall.outer, matter.tags);
    }
    for (const BlendTerm& term : rest.blend_terms) check(term.vertex, rest.vertices);
    for (const Tetrahedron& tetrahedron : matter.surface.tetrahedra) {
        for (const int point : tetrahedron) check(point, rest.blend_sizes);
    }
    for (const Surface::Source& source : matter.surface.sources) check(source.element, matter.tags);
    int last_id = -1;
    for (const Ancestry& vertex : matter.ancestry) {
        fits &= vertex.id > std::exchange(last_id, vertex.id) && vertex.origin >= 0 &&
                vertex.parent >= 0 && vertex.parent <= vertex.id;
    }
    return fits;
}

/// Whether the faces that cuts have made lie in the elements on both sides of their walls.
bool has_sound_faces(const Matter& matter, const SolidRest& rest) {
    std::vector<FaceLattice::Placement> placements;
    for (const Wall& wall : matter.walls) {
        if (wall.face == 0) continue;
        placements.push_back({wall.face, matter.origins(wall.inner)});
        if (!wall.is_bare()) placements.push_back({wall.face, matter.origins(wall.outer)});
    }
    return matter.lattice.is_sound(placements, rest.is_sheet ? 2 : 3);
}

/// Whether it has elements and a surface, and its numbers can be worked with.
bool has_shape(const Matter& matter, const SolidRest& rest) {
    const auto is_place = [](const Vec4& x) { return (x.array().abs() < 1e30).all(); };
    const auto is_weight = [](const BlendTerm& term) { return std::abs(term.weight) < 1e3; };
    const auto has_volume = [](const Matter::Tag& tag) { return std::isnormal(tag.volume); };
    const auto is_filling = [](const Filling& own) { return own.corners.allFinite(); };
    return std::isnormal(matter.cell_size) && matter.cell_size > 0.0 && !matter.tags.empty() &&
           (rest.detail || !matter.surface.tetrahedra.empty()) &&
           std::ranges::all_of(rest.vertices, is_place) &&
           std::ranges::all_of(rest.blend_terms, is_weight) &&
           std::ranges::all_of(matter.tags, has_volume) &&
           std::ranges::all_of(matter.fillings, is_filling);
}

/// Whether each of a sheet's inner walls has a triangle to fold along.
bool has_hinges(const Matter& sheet) {
    return std::ranges::all_of(sheet.walls, [&](const Wall& wall) {
        if (wall.is_bare()) return true;
        const auto shared = [&](int own, int other) {
            return std::ranges::count_if(sheet.corners(own), [&](int vertex) {
                return std::ranges::count(sheet.corners(other), vertex) == 1;
            });
        };
        return shared(wall.inner, wall.outer) == 3 && shared(wall.outer, wall.inner) == 3;
    });
}

/// Whether the detail fits its cage.
bool can_ride(const Matter& cage, const SolidRest& rest) {
    const Solid& fine = *rest.detail;
    const Box room = Box::around(cage.mesh.vertices);
    const Box box = Box::around(fine.mesh.vertices);
    const Grid& grid = rest.grid;
    return !fine.detail && !fine.is_sheet() && !cage.mesh.elements.empty() &&
           std::ssize(rest.blend_sizes) == fine.mesh.vertex_count() &&
           std::max(room.distance(box.min), room.distance(box.max)) < grid.spacing.minCoeff() &&
           ((room.max - grid.origin).array() <= (Grid::kMostCells + 1) * grid.spacing.array())
               .all();
}

}  // namespace

bool is_sound(const Matter& matter, const SolidRest& rest) {
    return is_consistent(matter, rest) && has_sound_faces(matter, rest) &&
           has_shape(matter, rest) && (!rest.is_sheet || has_hinges(matter)) &&
           (!rest.detail || can_ride(matter, rest));
}

}  // namespace choron
