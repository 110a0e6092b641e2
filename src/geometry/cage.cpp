#include "geometry/cage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/disjoint_sets.h"
#include "base/indices.h"
#include "math/box.h"

namespace choron {
namespace {

/// A point that is nearer than this part of a cell to one of its faces lies in that face.
constexpr double kInFace = 1e-9;

/// A cell that is nearly empty still has this part of a full one's stiffness, and of its mass.
constexpr double kLeastCellStiffness = 0.02;
constexpr double kLeastCellMass = 1e-13;

/// In cells, from the grid's origin.
Points on_grid(const Points& x, const Grid& grid) {
    const Points exact = (x.colwise() - grid.origin).array().colwise() / grid.spacing.array();
    const Points round = exact.array().round();
    return ((exact - round).array().abs() < kInFace).select(round, exact).cwiseMax(0.0);
}

/// Calls `visit(cell, part)` for each cell that an element's bounding box reaches, with the part
/// of the box that is in it.
template <class Visit>
void for_each_cell(const Points& at, const Pentachoron& element, const Visit& visit) {
    Box box;
    for (const int vertex : element) box.add(at.col(vertex));
    const Grid::Index low = box.min.cast<int>();
    const Grid::Index high = (box.max.array().ceil().cast<int>() - 1).max(low.array());
    for_each_index(low, high, [&](const Grid::Index& cell) {
        const Eigen::Array4d from = cell.cast<double>();
        const Eigen::Array4d inside = box.max.array().min(from + 1.0) - box.min.array().max(from);
        visit(cell, (box.size().array() > 0.0).select(inside / box.size().array(), 1.0).prod());
    });
}

/// How many layers the mesh has along an axis, if it has no more than `most`; or else `most`.
double layers_along(const Points& x, int axis, double most) {
    std::set<double> levels;
    for (const double level : x.row(axis)) {
        levels.insert(level);
        if (static_cast<double>(levels.size()) > most) return most;
    }
    return std::max(1.0, static_cast<double>(levels.size()) - 1.0);
}

int cells_reached(const SolidMesh& mesh, const Grid& grid) {
    const Points at = on_grid(mesh.vertices, grid);
    std::unordered_set<std::int64_t> cells;
    const int stride = 1 + mesh.element_count() / 100'000 * 2;
    for (int e = 0; e < mesh.element_count(); e += stride) {
        for_each_cell(at, mesh.elements[e],
                      [&](const Grid::Index& cell, double) { cells.insert(Grid::key(cell)); });
    }
    return static_cast<int>(cells.size());
}

class CageBuilder {
public:
    CageBuilder(const CutMesh& fine, const Grid& grid)
        : fine_(fine),
          grid_(grid),
          at_(on_grid(fine.mesh.vertices, grid)),
          copies_of_vertex_(fine.mesh.vertex_count()) {}

    Cage build() {
        find_copies();
        join_corners();
        for (int vertex = 0; vertex < fine_.mesh.vertex_count(); ++vertex) embed(vertex);
        lump_masses();
        cage_.cut_mesh.cell_size = std::pow(grid_.spacing.prod(), 0.25);
        cage_.cut_mesh.fractions = {fine_.fractions.front()};
        for (const CellCopy& copy : copies_) add_elements(copy);
        return std::move(cage_);
    }

private:
    struct Content {
        double volume = 0.0;
        std::array<double, 16> at_corners{};  ///< the volume whose mass is lumped there
    };

    /// A copy of a cell, for one connected part of the matter in it.
    struct CellCopy {
        Grid::Index cell;
        int witness;
        std::array<int, 16> vertices{};
        std::map<int, Content> contents;  ///< by material
    };

    struct Location {
        int copy;
        Pentachoron corners;
        Vec5 weights;
    };

    struct Overlap {
        int element;
        float part;
    };

    void find_copies() {
        std::unordered_map<std::int64_t, int> place_of;
        std::vector<std::pair<Grid::Index, std::vector<Overlap>>> cells;
        for (int e = 0; e < fine_.mesh.element_count(); ++e) {
            for_each_cell(at_, fine_.mesh.elements[e], [&](const Grid::Index& cell, double part) {
                const auto [entry, is_new] = place_of.try_emplace(Grid::key(cell), cells.size());
                if (is_new) cells.emplace_back(cell, std::vector<Overlap>());
                cells[entry->second].second.push_back({e, static_cast<float>(part)});
            });
        }
        std::ranges::sort(cells, {}, [](const auto& cell) { return Grid::key(cell.first); });
        std::vector<int> local_index(fine_.mesh.vertex_count(), -1);
        for (const auto& [cell, overlaps] : cells) add_copies(cell, overlaps, local_index);
    }

    /// `local_index` is all -1, before and after.
    void add_copies(const Grid::Index& cell, const std::vector<Overlap>& overlaps,
                    std::vector<int>& local_index) {
        std::vector<int> vertices;
        for (const Overlap& overlap : overlaps) {
            for (const int vertex : fine_.mesh.elements[overlap.element]) {
                if (local_index[vertex] >= 0) continue;
                local_index[vertex] = static_cast<int>(vertices.size());
                vertices.push_back(vertex);
            }
        }
        DisjointSets parts(static_cast<int>(vertices.size()));
        for (const Overlap& overlap : overlaps) {
            Pentachoron element = fine_.mesh.elements[overlap.element];
            for (int& vertex : element) vertex = local_index[vertex];
            parts.join_all(element);
        }
        const int first = static_cast<int>(copies_.size());
        const std::vector<int> part_of = parts.labels().of_item;
        for (const int vertex : vertices) {
            const int copy = first + part_of[local_index[vertex]];
            if (copy == std::ssize(copies_)) copies_.push_back({cell, vertex});
            copies_of_vertex_[vertex].push_back(copy);
        }
        for (const auto [e, part] : overlaps) {
            CellCopy& copy = copies_[first + part_of[local_index[fine_.mesh.elements[e][0]]]];
            copy.contents[fine_.tags[e].material].volume += part * fine_.volume_of(e);
        }
        for (const int vertex : vertices) local_index[vertex] = -1;
    }

    /// Copies that share a fine vertex share all the corners that their cells do.
    void join_corners() {
        DisjointSets corners(16 * static_cast<int>(copies_.size()));
        for (const std::vector<int>& copies :
             std::set(copies_of_vertex_.begin(), copies_of_vertex_.end())) {
            for (const int a : copies) {
                for (const int b : copies) join_copies(a, b, corners);
            }
        }
        const auto [vertex_of, count] = corners.labels();
        CutMesh& cut_mesh = cage_.cut_mesh;
        cut_mesh.mesh.vertices.resize(4, count);
        for (int item = 0; item < std::ssize(vertex_of); ++item) {
            CellCopy& copy = copies_[item / 16];
            const int vertex = copy.vertices[item % 16] = vertex_of[item];
            if (vertex < std::ssize(cut_mesh.ancestry)) continue;
            cut_mesh.mesh.vertices.col(vertex) =
                grid_.position(Grid::node_of(copy.cell, item % 16));
            cut_mesh.ancestry.push_back({vertex, vertex, vertex, false});
            cage_.witnesses.push_back(copy.witness);
        }
    }

    // Cells mirror each other, so a corner has the same number in all that have it.
    void join_copies(int a, int b, DisjointSets& corners) const {
        if (a >= b || (copies_[a].cell - copies_[b].cell).cwiseAbs().maxCoeff() > 1) return;
        for (int corner = 0; corner < 16; ++corner) {
            if (Grid::node_of(copies_[a].cell, corner) == Grid::node_of(copies_[b].cell, corner))
                corners.join(16 * a + corner, 16 * b + corner);
        }
    }

    /// Finds the pentachoron that holds a fine vertex: its path takes the longest strides first.
    void embed(int vertex) {
        const auto offset_in = [&](int copy) -> Vec4 {
            return at_.col(vertex) - copies_[copy].cell.cast<double>();
        };
        Location location{std::ranges::min(copies_of_vertex_[vertex], {}, [&](int copy) {
            return (offset_in(copy).array() - 0.5).abs().maxCoeff();
        })};
        const CellCopy& copy = copies_[location.copy];
        Vec4 strides = offset_in(location.copy);
        for (int axis = 0; axis < 4; ++axis) {
            if (copy.cell[axis] % 2 == 1) strides[axis] = 1.0 - strides[axis];
        }
        Tetrahedron axes{0, 1, 2, 3};
        std::ranges::sort(axes, {}, [&](int axis) { return -strides[axis]; });

        std::vector<VertexWeight> terms;
        for (int i = 0; i < 5; ++i) {
            location.corners[i] = i == 0 ? 0 : location.corners[i - 1] + (1 << axes[i - 1]);
            location.weights[i] =
                (i == 0 ? 1.0 : strides[axes[i - 1]]) - (i == 4 ? 0.0 : strides[axes[i]]);
            if (location.weights[i] > 0.0)
                terms.push_back({copy.vertices[location.corners[i]], location.weights[i]});
        }
        cage_.embedding.add(terms);
        locations_.push_back(location);
    }

    void lump_masses() {
        for (int e = 0; e < fine_.mesh.element_count(); ++e) {
            const CutMesh::Tag& tag = fine_.tags[e];
            for (int i = 0; i < 5; ++i) {
                const Location& location = locations_[fine_.mesh.elements[e][i]];
                const Vec5 lumps = tag.volume * fine_.fraction(e).corners[i] * location.weights;
                Content& content = copies_[location.copy].contents[tag.material];
                for (int j = 0; j < 5; ++j) content.at_corners[location.corners[j]] += lumps[j];
            }
        }
    }

    /// A copy has a set of elements for each of its materials, which then act side by side.
    void add_elements(const CellCopy& copy) {
        constexpr std::array kPathsAtStep{24.0, 6.0, 4.0, 6.0, 24.0};
        const double cell_volume = grid_.spacing.prod();
        CutMesh& cut_mesh = cage_.cut_mesh;
        for (const auto& [material, content] : copy.contents) {
            for (Pentachoron element : Grid::pentachora(copy.cell)) {
                CellFraction fraction{
                    .stiffness = std::max(content.volume / cell_volume, kLeastCellStiffness)};
                for (int i = 0; i < 5; ++i) {
                    const double lump =
                        content.at_corners[element[i]] /
                        kPathsAtStep[std::popcount(static_cast<unsigned>(element[i]))];
                    fraction.corners[i] = std::max(24.0 * lump / cell_volume, kLeastCellMass);
                    element[i] = copy.vertices[element[i]];
                }
                cut_mesh.mesh.elements.push_back(element);
                cut_mesh.tags.push_back(
                    {cell_volume / 24.0, static_cast<int>(cut_mesh.fractions.size()), material});
                cut_mesh.fractions.push_back(fraction);
            }
        }
    }

    const CutMesh& fine_;
    const Grid& grid_;
    Points at_;
    std::vector<CellCopy> copies_;
    std::vector<std::vector<int>> copies_of_vertex_;
    std::vector<Location> locations_;
    Cage cage_;
};

}  // namespace

// Axis by axis, the grid is made finer for as long as that brings its count nearer.
Grid grid_for(const SolidMesh& fine, int elements) {
    const Box box = Box::around(fine.vertices);
    const auto grid_of = [&](const Vec4& cells) {
        return Grid{box.min, box.size().cwiseQuotient(cells)};
    };
    Vec4 most;
    for (int axis = 0; axis < 4; ++axis) {
        const double layers = layers_along(fine.vertices, axis, Grid::kMostCells);
        most[axis] = layers < 32.0 ? layers : Grid::kMostCells;
    }
    Vec4 cells = Vec4::Ones();
    double count = 24.0;
    while (count < elements) {
        int axis = 0;
        const Vec4 lengths = box.size().cwiseQuotient(cells);
        if ((cells.array() < most.array()).select(lengths, 0.0).maxCoeff(&axis) == 0.0) break;
        Vec4 finer = cells;
        finer[axis] = std::min(most[axis], std::ceil(1.1 * cells[axis]));

        // Counting takes time, and while the whole grid is within the budget there is no need.
        const double whole = 24.0 * finer.prod();
        const double next = whole < elements ? whole : 24.0 * cells_reached(fine, grid_of(finer));
        if (std::sqrt(count * next) > elements) break;
        cells = finer;
        count = next;
    }
    return grid_of(cells);
}

Cage cage_round(const CutMesh& fine, const Grid& grid) {
    return CageBuilder(fine, grid).build();
}

EmbeddedPoint carried(EmbeddedView point, const Embedding& embedding) {
    EmbeddedPoint result;
    for (const auto [rider, part] : point.terms) mix_in(result, part, embedding[rider]);
    return result;
}

Surface carried(const Surface& fine, const Embedding& embedding) {
    Surface result{{}, fine.tetrahedra, fine.sources};
    for (int i = 0; i < fine.points.size(); ++i)
        result.points.add(carried(fine.points[i], embedding).terms);
    return result;
}

}  // namespace choron
