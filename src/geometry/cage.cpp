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
        const Eigen::Array4d overlap = box.max.array().min(from + 1.0) - box.min.array().max(from);
        visit(cell, (box.size().array() > 0.0).select(overlap / box.size().array(), 1.0).prod());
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
    CageBuilder(const Matter& fine, const Grid& grid)
        : fine_(fine),
          grid_(grid),
          at_(on_grid(fine.mesh.vertices, grid)),
          rooms_of_vertex_(fine.mesh.vertex_count()) {}

    Cage build() {
        find_rooms();
        join_corners();
        for (int vertex = 0; vertex < fine_.mesh.vertex_count(); ++vertex) seat(vertex);
        weigh();
        cage_.matter.cell_size = std::pow(grid_.spacing.prod(), 0.25);
        cage_.matter.fillings = {fine_.fillings.front()};
        for (const Room& room : rooms_) add_elements(room);
        return std::move(cage_);
    }

private:
    struct Content {
        double volume = 0.0;
        std::array<double, 16> at_corners{};  ///< the volume whose mass is lumped there
    };

    /// A copy of a cell, for one connected part of the matter in it.
    struct Room {
        Grid::Index cell;
        int witness;
        std::array<int, 16> vertices{};
        std::map<int, Content> contents;  ///< by material
    };

    struct Seat {
        int room;
        Pentachoron corners;
        Vec5 weights;
    };

    struct Visitor {
        int element;
        float part;
    };

    void find_rooms() {
        std::unordered_map<std::int64_t, int> place_of;
        std::vector<std::pair<Grid::Index, std::vector<Visitor>>> cells;
        for (int e = 0; e < fine_.mesh.element_count(); ++e) {
            for_each_cell(at_, fine_.mesh.elements[e], [&](const Grid::Index& cell, double part) {
                const auto [entry, is_new] = place_of.try_emplace(Grid::key(cell), cells.size());
                if (is_new) cells.emplace_back(cell, std::vector<Visitor>());
                cells[entry->second].second.push_back({e, static_cast<float>(part)});
            });
        }
        std::ranges::sort(cells, {}, [](const auto& cell) { return Grid::key(cell.first); });
        std::vector<int> local_index(fine_.mesh.vertex_count(), -1);
        for (const auto& [cell, visitors] : cells) add_rooms(cell, visitors, local_index);
    }

    /// `local_index` is all -1, before and after.
    void add_rooms(const Grid::Index& cell, const std::vector<Visitor>& visitors,
                   std::vector<int>& local_index) {
        std::vector<int> vertices;
        for (const Visitor& visitor : visitors) {
            for (const int vertex : fine_.mesh.elements[visitor.element]) {
                if (local_index[vertex] >= 0) continue;
                local_index[vertex] = static_cast<int>(vertices.size());
                vertices.push_back(vertex);
            }
        }
        DisjointSets parts(static_cast<int>(vertices.size()));
        for (const Visitor& visitor : visitors) {
            Pentachoron element = fine_.mesh.elements[visitor.element];
            for (int& vertex : element) vertex = local_index[vertex];
            parts.join_all(element);
        }
        const int first = static_cast<int>(rooms_.size());
        const std::vector<int> part_of = parts.labels().of_item;
        for (const int vertex : vertices) {
            const int room = first + part_of[local_index[vertex]];
            if (room == std::ssize(rooms_)) rooms_.push_back({cell, vertex});
            rooms_of_vertex_[vertex].push_back(room);
        }
        for (const auto [e, part] : visitors) {
            Room& room = rooms_[first + part_of[local_index[fine_.mesh.elements[e][0]]]];
            room.contents[fine_.tags[e].material].volume += part * fine_.volume_of(e);
        }
        for (const int vertex : vertices) local_index[vertex] = -1;
    }

    /// Rooms that share a fine vertex share all the corners that their cells do.
    void join_corners() {
        DisjointSets corners(16 * static_cast<int>(rooms_.size()));
        for (const std::vector<int>& rooms :
             std::set(rooms_of_vertex_.begin(), rooms_of_vertex_.end())) {
            for (const int a : rooms) {
                for (const int b : rooms) join_rooms(a, b, corners);
            }
        }
        const auto [vertex_of, count] = corners.labels();
        Matter& matter = cage_.matter;
        matter.mesh.vertices.resize(4, count);
        for (int item = 0; item < std::ssize(vertex_of); ++item) {
            Room& room = rooms_[item / 16];
            const int vertex = room.vertices[item % 16] = vertex_of[item];
            if (vertex < std::ssize(matter.ancestry)) continue;
            matter.mesh.vertices.col(vertex) = grid_.position(Grid::node_of(room.cell, item % 16));
            matter.ancestry.push_back({vertex, vertex, vertex, false});
            cage_.witnesses.push_back(room.witness);
        }
    }

    // Cells mirror each other, so a corner has the same number in all that have it.
    void join_rooms(int a, int b, DisjointSets& corners) const {
        if (a >= b || (rooms_[a].cell - rooms_[b].cell).cwiseAbs().maxCoeff() > 1) return;
        for (int corner = 0; corner < 16; ++corner) {
            if (Grid::node_of(rooms_[a].cell, corner) == Grid::node_of(rooms_[b].cell, corner))
                corners.join(16 * a + corner, 16 * b + corner);
        }
    }

    /// Finds the pentachoron that holds a fine vertex: its path takes the longest strides first.
    void seat(int vertex) {
        const auto offset_in = [&](int room) -> Vec4 {
            return at_.col(vertex) - rooms_[room].cell.cast<double>();
        };
        Seat seat{std::ranges::min(rooms_of_vertex_[vertex], {}, [&](int room) {
            return (offset_in(room).array() - 0.5).abs().maxCoeff();
        })};
        const Room& room = rooms_[seat.room];
        Vec4 strides = offset_in(seat.room);
        for (int axis = 0; axis < 4; ++axis) {
            if (room.cell[axis] % 2 == 1) strides[axis] = 1.0 - strides[axis];
        }
        Tetrahedron axes{0, 1, 2, 3};
        std::ranges::sort(axes, {}, [&](int axis) { return -strides[axis]; });

        std::vector<BlendTerm> terms;
        for (int i = 0; i < 5; ++i) {
            seat.corners[i] = i == 0 ? 0 : seat.corners[i - 1] + (1 << axes[i - 1]);
            seat.weights[i] =
                (i == 0 ? 1.0 : strides[axes[i - 1]]) - (i == 4 ? 0.0 : strides[axes[i]]);
            if (seat.weights[i] > 0.0)
                terms.push_back({room.vertices[seat.corners[i]], seat.weights[i]});
        }
        cage_.riders.add(terms);
        seats_.push_back(seat);
    }

    void weigh() {
        for (int e = 0; e < fine_.mesh.element_count(); ++e) {
            const Matter::Tag& tag = fine_.tags[e];
            for (int i = 0; i < 5; ++i) {
                const Seat& seat = seats_[fine_.mesh.elements[e][i]];
                const Vec5 lumps = tag.volume * fine_.filling(e).corners[i] * seat.weights;
                Content& content = rooms_[seat.room].contents[tag.material];
                for (int j = 0; j < 5; ++j) content.at_corners[seat.corners[j]] += lumps[j];
            }
        }
    }

    /// A room has a set of elements for each of its materials, which then act side by side.
    void add_elements(const Room& room) {
        constexpr std::array kPathsAtStep{24.0, 6.0, 4.0, 6.0, 24.0};
        const double cell_volume = grid_.spacing.prod();
        Matter& matter = cage_.matter;
        for (const auto& [material, content] : room.contents) {
            for (Pentachoron element : Grid::pentachora(room.cell)) {
                Filling filling{.stiffness =
                                    std::max(content.volume / cell_volume, kLeastCellStiffness)};
                for (int i = 0; i < 5; ++i) {
                    const double lump =
                        content.at_corners[element[i]] /
                        kPathsAtStep[std::popcount(static_cast<unsigned>(element[i]))];
                    filling.corners[i] = std::max(24.0 * lump / cell_volume, kLeastCellMass);
                    element[i] = room.vertices[element[i]];
                }
                matter.mesh.elements.push_back(element);
                matter.tags.push_back(
                    {cell_volume / 24.0, static_cast<int>(matter.fillings.size()), material});
                matter.fillings.push_back(filling);
            }
        }
    }

    const Matter& fine_;
    const Grid& grid_;
    Points at_;
    std::vector<Room> rooms_;
    std::vector<std::vector<int>> rooms_of_vertex_;
    std::vector<Seat> seats_;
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

Cage cage_round(const Matter& fine, const Grid& grid) {
    return CageBuilder(fine, grid).build();
}

Blend carried(BlendView point, const BlendList& riders) {
    Blend result;
    for (const auto [rider, part] : point.terms) mix_in(result, part, riders[rider]);
    return result;
}

Surface carried(const Surface& fine, const BlendList& riders) {
    Surface result{{}, fine.tetrahedra, fine.sources};
    for (int i = 0; i < fine.points.size(); ++i)
        result.points.add(carried(fine.points[i], riders).terms);
    return result;
}

}  // namespace choron
