#include "geometry/cutting/cut.h"

#include <algorithm>
#include <utility>

#include "base/indices.h"
#include "geometry/cutting/cell.h"
#include "geometry/cutting/resurface.h"
#include "geometry/cutting/separate.h"
#include "geometry/cutting/split_vertices.h"

namespace choron {
namespace {

/// Each half of a cell gets at least this part of its stiffness, and of its mass at each corner.
constexpr double kLeastStiffness = 0.05;
constexpr double kLeastMass = 1e-14;

/// Splits the cells that a section crosses, and parts the cells on its two sides.
class CellSplitter {
public:
    CellSplitter(Matter& matter, const Section& section)
        : matter_(matter),
          section_(section),
          cell_of_(matter.mesh.elements.size(), -1),
          cells_(section.elements.size()) {
        for (int i = 0; i < std::ssize(cells_); ++i) cell_of_[section.elements[i]] = i;
    }

    /// Returns the elements whose cells or walls have changed.
    std::vector<int> run(const Vicinity& vicinity) {
        for (const int w : vicinity.walls) {
            const Wall& wall = matter_.walls[w];
            if (cell_of_[wall.inner] >= 0 || (!wall.is_bare() && cell_of_[wall.outer] >= 0)) {
                divide_wall(w);
            }
        }
        for (const int e : section_.elements) split_cell(e);
        for (const int w : divided_walls_) break_if_between_sides(w);
        return std::move(changed_);
    }

private:
    /// Walls, by their indices.
    struct Cell {
        std::vector<int> below;
        std::vector<int> above;
        std::vector<int> within;
    };

    Level level_in(int e) const {
        return {matter_.origins(e), section_.levels(matter_.mesh.elements[e]),
                cut_tolerance(matter_)};
    }

    void divide_wall(int w) {
        FaceLattice::Division& parts = scratch_;
        for (Chain* chain : {&parts.below, &parts.above, &parts.within}) chain->clear();
        matter_.lattice.divide(matter_.face_of(matter_.walls[w]), level_in(matter_.walls[w].inner),
                               parts);

        const std::size_t count = parts.below.size() + parts.above.size() + parts.within.size();
        Wall wall = matter_.walls[w];
        wall.share /= static_cast<float>(count);
        int index = w;
        const auto add_parts = [&](const Chain& faces, std::vector<int> Cell::* side) {
            for (const Face face : faces) {
                wall.face = face;
                if (index != w) matter_.walls.emplace_back();
                matter_.walls[index] = wall;
                for (const int e : {wall.inner, wall.outer}) {
                    if (e >= 0 && cell_of_[e] >= 0) (cells_[cell_of_[e]].*side).push_back(index);
                }
                divided_walls_.push_back(index);
                index = static_cast<int>(matter_.walls.size());
            }
        };
        add_parts(parts.below, &Cell::below);
        add_parts(parts.above, &Cell::above);
        add_parts(parts.within, &Cell::within);
    }

    Chain faces_of(const std::vector<int>& walls, int e) const {
        Chain faces;
        faces.reserve(walls.size() + 1);
        for (const int w : walls) faces.push_back(outward_face(matter_.walls[w], e));
        return faces;
    }

    /// The element keeps the half above, and a copy of it gets the half below.
    void split_cell(int e) {
        Cell& cell = cells_[cell_of_[e]];
        matter_.tags[e].mark =
            !cell.below.empty() && cell.above.empty() ? -section_.cut : section_.cut;
        if (cell.below.empty() || cell.above.empty()) return;

        const int copy = matter_.mesh.element_count();
        matter_.mesh.elements.push_back(matter_.mesh.elements[e]);
        matter_.tags.push_back(matter_.tags[e]);
        matter_.tags[copy].mark = -section_.cut;
        changed_.insert(changed_.end(), {e, copy});

        cell.above.insert(cell.above.end(), cell.within.begin(), cell.within.end());
        Chain below = faces_of(cell.below, e);
        Chain above = faces_of(cell.above, e);
        for (const int w : cell.below) {
            Wall& wall = matter_.walls[w];
            (wall.inner == e ? wall.inner : wall.outer) = copy;
        }
        for (const Face lid : matter_.lattice.cap(below)) {
            below.push_back(-lid);
            above.push_back(lid);
            matter_.walls.push_back({.inner = copy, .face = -lid, .cut = section_.cut});
            matter_.walls.push_back({.inner = e, .face = lid, .cut = section_.cut});
        }
        share_out(e, copy, moments(e, above), moments(e, below));
    }

    Vec5 moments(int e, const Chain& walls) const {
        Vec5 sum = Vec5::Zero();
        for (const InnerSimplex& simplex : triangulate_cell(matter_, e, walls)) {
            sum += share_of(simplex) * simplex.rowwise().sum();
        }
        return sum.cwiseMax(std::numeric_limits<double>::min());
    }

    /// The halves' fillings add up to the old one exactly, so the matrix only gains rows.
    void share_out(int above, int below, const Vec5& upper, const Vec5& lower) {
        const Filling whole = matter_.filling(above);
        const Vec5 levels = section_.levels(matter_.mesh.elements[above]);
        const auto fill = [&](int e, const Vec5& own, double side) {
            const Vec5 parts = own.cwiseQuotient(upper + lower).cwiseMax(kLeastMass);
            const double part = own.sum() / (upper + lower).sum();
            Filling half{whole.corners.cwiseProduct(parts),
                         whole.stiffness * std::clamp(part, kLeastStiffness, 1.0 - kLeastStiffness),
                         whole.corners_inside};
            for (int i = 0; i < 5; ++i) {
                if (side * levels[i] < 0.0) half.corners_inside &= ~(1U << i);
            }
            matter_.tags[e].filling = static_cast<int>(matter_.fillings.size());
            matter_.fillings.push_back(half);
        };
        fill(above, upper, 1.0);
        fill(below, lower, -1.0);
    }

    /// Where the cut runs along a wall, there is no cell to split.
    void break_if_between_sides(int w) {
        Wall& wall = matter_.walls[w];
        if (wall.is_bare()) return;
        const int mark = matter_.tags[wall.inner].mark;
        if (std::abs(mark) != section_.cut || matter_.tags[wall.outer].mark != -mark) return;
        changed_.insert(changed_.end(), {wall.inner, wall.outer});
        wall.cut = section_.cut;
        const Wall other_side{.inner = std::exchange(wall.outer, kNoNeighbour),
                              .face = -wall.face,
                              .cut = section_.cut};
        matter_.walls.push_back(other_side);
    }

    Matter& matter_;
    const Section& section_;
    std::vector<int> cell_of_;  ///< for each old element, its place in the section, or -1
    std::vector<Cell> cells_;
    std::vector<int> divided_walls_;  ///< of the section's elements
    std::vector<int> changed_;
    FaceLattice::Division scratch_;
};

/// A copy with room to grow, so that it is not moved again by the first thing added to it.
template <class T>
std::vector<T> roomy_copy(const std::vector<T>& items, std::size_t more) {
    std::vector<T> copy;
    copy.reserve(items.size() + more);
    copy.assign(items.begin(), items.end());
    return copy;
}

}  // namespace

std::vector<int> crossed_elements(const Matter& matter, const Section& section) {
    std::vector<char> sides(section.levels.size());
    std::ranges::transform(section.levels, sides.begin(), [](double level) {
        return static_cast<char>((level <= 0.0 ? 1 : 0) | (level >= 0.0 ? 2 : 0));
    });
    std::vector<int> elements;
    for (int e = 0; e < matter.mesh.element_count(); ++e) {
        int reached = 0;
        for (const int vertex : matter.mesh.elements[e]) reached |= sides[vertex];
        if (reached == 3 && std::abs(matter.tags[e].mark) != section.cut) elements.push_back(e);
    }
    return elements;
}

CutResult cut(const Matter& matter, const Section& section) {
    const std::size_t count = section.elements.size();
    Fragment whole{.sources = indices(matter.mesh.vertex_count())};
    Matter& result = whole.matter;
    result.mesh = {matter.mesh.vertices, roomy_copy(matter.mesh.elements, count)};
    result.corner_count = matter.corner_count;
    result.cell_size = matter.cell_size;
    result.ancestry = matter.ancestry;
    result.tags = roomy_copy(matter.tags, count);
    result.fillings = roomy_copy(matter.fillings, 2 * count);
    result.walls = roomy_copy(matter.walls, 8 * count);
    result.lattice = matter.lattice;

    Vicinity vicinity(result, section.elements);
    std::vector<int> changed = CellSplitter(result, section).run(vicinity);
    vicinity.extend(result);
    const bool has_parted_anything = !changed.empty();
    split_vertices(whole, section, vicinity, changed);
    resurface(result, matter, section, vicinity, changed);
    return {separate(std::move(whole), section.cut), has_parted_anything};
}

}  // namespace choron
