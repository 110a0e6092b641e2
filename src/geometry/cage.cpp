#include "geometry/cage.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "base/disjoint_sets.h"
#include "math/box.h"

namespace choron {
namespace {

/// A cell that is nearly empty still has this part of a full one's stiffness, and of its mass.
constexpr double kLeastCellStiffness = 0.02;
constexpr double kLeastCellMass = 1e-13;

/// How many layers the mesh has along an axis, if it has no more than `most`; or else `most`.
double layers_along(const Points& x, int axis, double most) {
    std::set<double> levels;
    for (const double level : x.row(axis)) {
        levels.insert(level);
        if (static_cast<double>(levels.size()) > most) return most;
    }
    return std::max(1.0, static_cast<double>(levels.size()) - 1.0);
}

class CageBuilder {
public:
    CageBuilder(const CutMesh& fine, const Grid& grid)
        : fine_(fine), grid_(grid), at_(on_grid(fine.mesh.vertices, grid)) {}

    Cage build(CageCells cells) {
        cage_.cells = std::move(cells);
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

    void find_copies() {
        std::vector<int>& starts = first_copy_of_vertex_;
        starts.resize(fine_.mesh.vertex_count() + 2);
        for (const auto& cell : cage_.cells) {
            for (const CageCell::Part& part : cell->parts) {
                for (const int vertex : part.vertices) ++starts[vertex + 2];
            }
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        copies_of_vertices_.resize(starts.back());
        for (const auto& cell : cage_.cells) {
            for (const CageCell::Part& part : cell->parts) {
                for (const int vertex : part.vertices)
                    copies_of_vertices_[starts[vertex + 1]++] = static_cast<int>(copies_.size());
                CellCopy& copy = copies_.emplace_back(CellCopy{cell->index, part.vertices.front()});
                for (const auto& [material, volume] : part.volumes)
                    copy.contents[material].volume = volume;
            }
        }
    }

    /// In ascending order.
    std::span<const int> copies_of(int vertex) const {
        const int first = first_copy_of_vertex_[vertex];
        return std::span(copies_of_vertices_)
            .subspan(first, first_copy_of_vertex_[vertex + 1] - first);
    }

    /// Copies that share a fine vertex share all the corners that their cells do.
    void join_corners() {
        DisjointSets corners(16 * static_cast<int>(copies_.size()));
        std::vector<std::vector<std::span<const int>>> known(copies_.size());
        for (int vertex = 0; vertex < fine_.mesh.vertex_count(); ++vertex) {
            const std::span<const int> copies = copies_of(vertex);
            const auto is_same = [&](std::span<const int> own) {
                return std::ranges::equal(own, copies);
            };
            if (copies.size() < 2 || std::ranges::any_of(known[copies[0]], is_same)) continue;
            known[copies[0]].push_back(copies);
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
        const Grid::Index apart = (copies_[a].cell - copies_[b].cell).cwiseAbs();
        if (a >= b || apart.maxCoeff() > 1) return;
        const int differing = apart.dot(Grid::Index(1, 2, 4, 8));
        int across = 0;
        for (int axis = 0; axis < 4; ++axis)
            across |= (std::max(copies_[a].cell[axis], copies_[b].cell[axis]) % 2) << axis;
        for (int corner = 0; corner < 16; ++corner) {
            if (((corner ^ across) & differing) == 0)
                corners.join(16 * a + corner, 16 * b + corner);
        }
    }

    /// Finds the pentachoron that holds a fine vertex: its path takes the longest strides first.
    void embed(int vertex) {
        const auto offset_in = [&](int copy) -> Vec4 {
            return at_.col(vertex) - copies_[copy].cell.cast<double>();
        };
        Location location{std::ranges::min(copies_of(vertex), {}, [&](int copy) {
            return (offset_in(copy).array() - 0.5).abs().maxCoeff();
        })};
        const CellCopy& copy = copies_[location.copy];
        Vec4 strides = offset_in(location.copy);
        for (int axis = 0; axis < 4; ++axis) {
            if (copy.cell[axis] % 2 == 1) strides[axis] = 1.0 - strides[axis];
        }
        Tetrahedron axes{0, 1, 2, 3};
        std::ranges::sort(axes, {}, [&](int axis) { return -strides[axis]; });

        std::array<VertexWeight, 5> terms{};
        std::size_t count = 0;
        for (int i = 0; i < 5; ++i) {
            location.corners[i] = i == 0 ? 0 : location.corners[i - 1] + (1 << axes[i - 1]);
            location.weights[i] =
                (i == 0 ? 1.0 : strides[axes[i - 1]]) - (i == 4 ? 0.0 : strides[axes[i]]);
            if (location.weights[i] > 0.0)
                terms[count++] = {copy.vertices[location.corners[i]], location.weights[i]};
        }
        cage_.embedding.add(std::span(terms).first(count));
        locations_.push_back(location);
    }

    /// First on the fine vertices, and from there on the cage's.
    void lump_masses() {
        std::map<int, Eigen::VectorXd> by_material;
        auto own = by_material.end();
        for (int e = 0; e < fine_.mesh.element_count(); ++e) {
            const CutMesh::Tag& tag = fine_.tags[e];
            if (own == by_material.end() || own->first != tag.material)
                own =
                    by_material.try_emplace(tag.material, Eigen::VectorXd::Zero(at_.cols())).first;
            for (int i = 0; i < 5; ++i)
                own->second[fine_.mesh.elements[e][i]] += tag.volume * fine_.fraction(e).corners[i];
        }
        for (const auto& [material, volumes] : by_material) {
            for (int vertex = 0; vertex < volumes.size(); ++vertex) {
                if (volumes[vertex] == 0.0) continue;
                const Location& location = locations_[vertex];
                Content& content = copies_[location.copy].contents[material];
                for (int i = 0; i < 5; ++i)
                    content.at_corners[location.corners[i]] +=
                        volumes[vertex] * location.weights[i];
            }
        }
    }

    /// A copy has a set of elements for each of its materials, which then act side by side.
    void add_elements(const CellCopy& copy) {
        // A corner that is k moves from the first is on k! (4 - k)! of the 24 pentachora.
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
    Points at_;  ///< the fine vertices, as `on_grid` has them
    std::vector<CellCopy> copies_;
    std::vector<int> first_copy_of_vertex_;  ///< in `copies_of_vertices_`
    std::vector<int> copies_of_vertices_;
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
        const double next = whole < elements ? whole : 24.0 * count_cells(fine, grid_of(finer));
        if (std::sqrt(count * next) > elements) break;
        cells = finer;
        count = next;
    }
    return grid_of(cells);
}

Cage build_cage(const CutMesh& fine, const Grid& grid, CageCells cells) {
    return CageBuilder(fine, grid).build(std::move(cells));
}

EmbeddedPoint in_cage(EmbeddedView point, const Embedding& embedding) {
    EmbeddedPoint result;
    for (const auto [vertex, part] : point.terms) mix_in(result, part, embedding[vertex]);
    return result;
}

Surface in_cage(const Surface& fine, const Embedding& embedding) {
    Surface result{{}, fine.tetrahedra, fine.sources};
    EmbeddedPoint point;
    for (int i = 0; i < fine.points.size(); ++i) {
        point.terms.clear();
        for (const auto [vertex, part] : fine.points[i].terms)
            mix_in(point, part, embedding[vertex]);
        result.points.add(point.terms);
    }
    return result;
}

}  // namespace choron
