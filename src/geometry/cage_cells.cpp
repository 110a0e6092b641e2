#include "geometry/cage_cells.h"

#include <algorithm>
#include <optional>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "base/disjoint_sets.h"

namespace choron {
namespace {

/// A point that is nearer than this part of a cell to one of its faces lies in that face.
constexpr double kInFace = 1e-9;

/// Calls `visit(cell, part)` for each cell that an element's bounding box reaches, with the part
/// of the box that is in it.
template <class Visit>
void for_each_cell(const Points& at, const Pentachoron& element, const Visit& visit) {
    const Box box = bounding_box(at, element);
    const Grid::Index low = box.min.cast<int>();
    const Grid::Index high = (box.max.array().ceil().cast<int>() - 1).max(low.array());
    for_each_index(low, high, [&](const Grid::Index& cell) {
        const Eigen::Array4d from = cell.cast<double>();
        const Eigen::Array4d inside = box.max.array().min(from + 1.0) - box.min.array().max(from);
        visit(cell, (box.size().array() > 0.0).select(inside / box.size().array(), 1.0).prod());
    });
}

/// `local_index` has a place for each vertex. It is all -1, before and after.
void find_parts(const CutMesh& fine, CageCell& cell, std::vector<int>& local_index) {
    std::vector<int> vertices;
    for (const CageCell::Overlap& overlap : cell.overlaps) {
        for (const int vertex : fine.mesh.elements[overlap.element]) {
            if (local_index[vertex] >= 0) continue;
            local_index[vertex] = static_cast<int>(vertices.size());
            vertices.push_back(vertex);
        }
    }
    DisjointSets sets(static_cast<int>(vertices.size()));
    for (const CageCell::Overlap& overlap : cell.overlaps) {
        Pentachoron element = fine.mesh.elements[overlap.element];
        for (int& vertex : element) vertex = local_index[vertex];
        sets.join_all(element);
    }
    const auto [part_of, count] = sets.labels();
    cell.parts.assign(count, {});
    for (const auto [e, share] : cell.overlaps) {
        CageCell::Part& part = cell.parts[part_of[local_index[fine.mesh.elements[e][0]]]];
        part.volumes[fine.tags[e].material] += share * fine.volume_of(e);
    }
    for (const int vertex : vertices)
        cell.parts[part_of[std::exchange(local_index[vertex], -1)]].vertices.push_back(vertex);
}

/// Those that are new, or not as they were. It is empty if the old ones have been renumbered.
std::optional<std::vector<int>> changed_elements(const CutMesh& old, const CutMesh& now) {
    if (now.mesh.element_count() < old.mesh.element_count()) return std::nullopt;
    std::vector<int> changed;
    for (int e = 0; e < now.mesh.element_count(); ++e) {
        if (e < old.mesh.element_count()) {
            const CutMesh::Tag& before = old.tags[e];
            if (old.mesh.elements[e] == now.mesh.elements[e] &&
                before.material == now.tags[e].material && before.fraction == now.tags[e].fraction)
                continue;
            if (old.origins(e) != now.origins(e)) return std::nullopt;
        }
        changed.push_back(e);
    }
    return changed;
}

}  // namespace

Points on_grid(const Points& x, const Grid& grid) {
    const Points exact = (x.colwise() - grid.origin).array().colwise() / grid.spacing.array();
    const Points round = exact.array().round();
    return ((exact - round).array().abs() < kInFace).select(round, exact).cwiseMax(0.0);
}

CageCells bin_by_cell(const CutMesh& fine, const Grid& grid) {
    const Points at = on_grid(fine.mesh.vertices, grid);
    std::unordered_map<std::int64_t, std::shared_ptr<CageCell>> by_key;
    for (int e = 0; e < fine.mesh.element_count(); ++e) {
        for_each_cell(at, fine.mesh.elements[e], [&](const Grid::Index& index, double share) {
            std::shared_ptr<CageCell>& cell = by_key[Grid::key(index)];
            if (!cell) cell = std::make_shared<CageCell>(CageCell{index});
            cell->overlaps.push_back({e, static_cast<float>(share)});
        });
    }
    CageCells cells;
    std::vector<int> local_index(fine.mesh.vertex_count(), -1);
    for (auto& [key, cell] : by_key) {
        find_parts(fine, *cell, local_index);
        cells.push_back(std::move(cell));
    }
    std::ranges::sort(cells, {}, [](const auto& cell) { return Grid::key(cell->index); });
    return cells;
}

CageCells bin_by_cell(const CutMesh& fine, const Grid& grid, const CutMesh& old, CageCells cells) {
    const auto changed = cells.empty() ? std::nullopt : changed_elements(old, fine);
    if (!changed) return bin_by_cell(fine, grid);
    std::map<std::int64_t, std::vector<CageCell::Overlap>> entered;
    for (const int e : *changed) {
        const Points at = on_grid(fine.mesh.vertices(Eigen::all, fine.mesh.elements[e]), grid);
        for_each_cell(at, {0, 1, 2, 3, 4}, [&](const Grid::Index& index, double share) {
            std::vector<CageCell::Overlap>& more = entered[Grid::key(index)];
            if (e >= old.mesh.element_count()) more.push_back({e, static_cast<float>(share)});
        });
    }
    std::vector<int> local_index(fine.mesh.vertex_count(), -1);
    for (std::shared_ptr<const CageCell>& cell : cells) {
        const auto more = entered.find(Grid::key(cell->index));
        if (more == entered.end()) continue;
        CageCell own{cell->index, cell->overlaps};
        own.overlaps.insert(own.overlaps.end(), more->second.begin(), more->second.end());
        find_parts(fine, own, local_index);
        cell = std::make_shared<CageCell>(std::move(own));
    }
    return cells;
}

int count_cells(const SolidMesh& fine, const Grid& grid) {
    const Points at = on_grid(fine.vertices, grid);
    std::unordered_set<std::int64_t> cells;
    const int stride = 1 + fine.element_count() / 100'000 * 2;
    for (int e = 0; e < fine.element_count(); e += stride) {
        for_each_cell(at, fine.elements[e],
                      [&](const Grid::Index& cell, double) { cells.insert(Grid::key(cell)); });
    }
    return static_cast<int>(cells.size());
}

}  // namespace choron
