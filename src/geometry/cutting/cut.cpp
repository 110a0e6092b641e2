#include "geometry/cutting/cut.h"

#include <algorithm>
#include <bit>
#include <limits>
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

/// Splits the cells that a level set crosses, and parts the cells on its two sides.
class CellSplitter {
public:
    CellSplitter(CutMesh& cut_mesh, const LevelSet& level_set)
        : cut_mesh_(cut_mesh),
          level_set_(level_set),
          cell_of_(cut_mesh.mesh.elements.size(), -1),
          cells_(level_set.elements.size()) {
        for (int i = 0; i < std::ssize(cells_); ++i) cell_of_[level_set.elements[i]] = i;
        if (twins_agree())
            memo_.entries.resize(
                std::bit_ceil(std::min<std::size_t>(32 * cells_.size(), 1U << 15U)));
    }

    /// Returns the elements whose cells or facets have changed.
    std::vector<int> run(const OneRing& ring) {
        for (const int f : ring.facets) {
            const Facet& facet = cut_mesh_.facets[f];
            if (cell_of_[facet.inner] >= 0 || (!facet.is_bare() && cell_of_[facet.outer] >= 0)) {
                divide_facet(f);
            }
        }
        for (const int e : level_set_.elements) split_cell(e);
        for (const int f : divided_facets_) break_if_between_sides(f);
        return std::move(changed_);
    }

private:
    /// Facets, by their indices.
    struct Cell {
        std::vector<int> below;
        std::vector<int> above;
        std::vector<int> within;
    };

    /// Whether all copies of a vertex have one level. The lips of an old gash share their faces,
    /// but may have levels of their own, and then a memo by face would be wrong.
    bool twins_agree() const {
        std::vector<std::pair<int, double>> levels;
        std::vector<bool> is_listed(cut_mesh_.ancestry.size());
        for (const int e : level_set_.elements) {
            for (const int vertex : cut_mesh_.corners(e)) {
                if (is_listed[vertex]) continue;
                is_listed[vertex] = true;
                levels.emplace_back(cut_mesh_.ancestry[vertex].origin, level_set_.levels[vertex]);
            }
        }
        std::ranges::sort(levels);
        return std::ranges::adjacent_find(levels, [](const auto& a, const auto& b) {
                   return a.first == b.first && a.second != b.second;
               }) == levels.end();
    }

    Level level_in(int e) {
        return {cut_mesh_.origins(e), level_set_.levels(cut_mesh_.mesh.elements[e]),
                cut_tolerance(cut_mesh_), memo_.entries.empty() ? nullptr : &memo_};
    }

    void divide_facet(int f) {
        FaceLattice::Division& parts = scratch_;
        for (Chain* chain : {&parts.below, &parts.above, &parts.within}) chain->clear();
        cut_mesh_.lattice.divide(cut_mesh_.face_of(cut_mesh_.facets[f]),
                                 level_in(cut_mesh_.facets[f].inner), parts);

        const std::size_t count = parts.below.size() + parts.above.size() + parts.within.size();
        Facet facet = cut_mesh_.facets[f];
        facet.share /= static_cast<float>(count);
        int index = f;
        const auto add_parts = [&](const Chain& faces, std::vector<int> Cell::* side) {
            for (const Face face : faces) {
                facet.face = face;
                if (index != f) cut_mesh_.facets.emplace_back();
                cut_mesh_.facets[index] = facet;
                for (const int e : {facet.inner, facet.outer}) {
                    if (e >= 0 && cell_of_[e] >= 0) (cells_[cell_of_[e]].*side).push_back(index);
                }
                divided_facets_.push_back(index);
                index = static_cast<int>(cut_mesh_.facets.size());
            }
        };
        add_parts(parts.below, &Cell::below);
        add_parts(parts.above, &Cell::above);
        add_parts(parts.within, &Cell::within);
    }

    Chain faces_of(const std::vector<int>& facets, int e) const {
        Chain faces;
        faces.reserve(facets.size() + 1);
        for (const int f : facets) faces.push_back(outward_face(cut_mesh_.facets[f], e));
        return faces;
    }

    /// The element keeps the half above, and a copy of it gets the half below.
    void split_cell(int e) {
        Cell& cell = cells_[cell_of_[e]];
        cut_mesh_.tags[e].mark =
            !cell.below.empty() && cell.above.empty() ? -level_set_.cut : level_set_.cut;
        if (cell.below.empty() || cell.above.empty()) return;

        const int copy = cut_mesh_.mesh.element_count();
        cut_mesh_.mesh.elements.push_back(cut_mesh_.mesh.elements[e]);
        cut_mesh_.tags.push_back(cut_mesh_.tags[e]);
        cut_mesh_.tags[copy].mark = -level_set_.cut;
        changed_.insert(changed_.end(), {e, copy});

        cell.above.insert(cell.above.end(), cell.within.begin(), cell.within.end());
        Chain below = faces_of(cell.below, e);
        Chain above = faces_of(cell.above, e);
        for (const int f : cell.below) {
            Facet& facet = cut_mesh_.facets[f];
            (facet.inner == e ? facet.inner : facet.outer) = copy;
        }
        for (const Face lid : cut_mesh_.lattice.cap(below)) {
            below.push_back(-lid);
            above.push_back(lid);
            cut_mesh_.facets.push_back({.inner = copy, .face = -lid, .cut = level_set_.cut});
            cut_mesh_.facets.push_back({.inner = e, .face = lid, .cut = level_set_.cut});
        }
        // The half with more facets is what the other leaves, unless rounding would swamp that.
        const bool is_lower_simpler = below.size() <= above.size();
        const Vec5 simpler = moments(e, is_lower_simpler ? below : above);
        Vec5 other = 5.0 * cut_mesh_.fraction(e).corners - simpler;
        if (cut_mesh_.is_sheet() || !(other.array() > 0.01 * simpler.array() + 1e-9).all())
            other = moments(e, is_lower_simpler ? above : below);
        share_out(e, copy, is_lower_simpler ? other : simpler, is_lower_simpler ? simpler : other);
    }

    /// `CellFraction::corners` of the cell with these facets, times the number of corners.
    Vec5 moments(int e, const Chain& facets) const {
        Vec5 sum = Vec5::Zero();
        for (const InnerSimplex& simplex : triangulate_cell(cut_mesh_, e, facets)) {
            sum += share_of(simplex) * simplex.rowwise().sum();
        }
        return sum.cwiseMax(std::numeric_limits<double>::min());
    }

    /// The halves' fractions add up to the old one exactly, so the matrix only gains rows.
    void share_out(int above, int below, const Vec5& upper, const Vec5& lower) {
        const CellFraction whole = cut_mesh_.fraction(above);
        const Vec5 levels = level_set_.levels(cut_mesh_.mesh.elements[above]);
        const auto fill = [&](int e, const Vec5& own, double side) {
            const Vec5 parts = own.cwiseQuotient(upper + lower).cwiseMax(kLeastMass);
            const double part = own.sum() / (upper + lower).sum();
            CellFraction half{
                whole.corners.cwiseProduct(parts),
                whole.stiffness * std::clamp(part, kLeastStiffness, 1.0 - kLeastStiffness),
                whole.corners_inside};
            for (int i = 0; i < 5; ++i) {
                if (side * levels[i] < 0.0) half.corners_inside &= ~(1U << i);
            }
            cut_mesh_.tags[e].fraction = static_cast<int>(cut_mesh_.fractions.size());
            cut_mesh_.fractions.push_back(half);
        };
        fill(above, upper, 1.0);
        fill(below, lower, -1.0);
    }

    /// Where the cut runs along a facet, there is no cell to split.
    void break_if_between_sides(int f) {
        Facet& facet = cut_mesh_.facets[f];
        if (facet.is_bare()) return;
        const int mark = cut_mesh_.tags[facet.inner].mark;
        if (std::abs(mark) != level_set_.cut || cut_mesh_.tags[facet.outer].mark != -mark) return;
        changed_.insert(changed_.end(), {facet.inner, facet.outer});
        facet.cut = level_set_.cut;
        const Facet other_side{.inner = std::exchange(facet.outer, kNoNeighbour),
                               .face = -facet.face,
                               .cut = level_set_.cut};
        cut_mesh_.facets.push_back(other_side);
    }

    CutMesh& cut_mesh_;
    const LevelSet& level_set_;
    std::vector<int> cell_of_;  ///< for each old element, its place in the level set, or -1
    std::vector<Cell> cells_;
    std::vector<int> divided_facets_;  ///< of the level set's elements
    std::vector<int> changed_;
    FaceLattice::Division scratch_;
    Level::Memo memo_;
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

std::vector<int> crossed_elements(const CutMesh& cut_mesh, const LevelSet& level_set) {
    std::vector<char> sides(level_set.levels.size());
    std::ranges::transform(level_set.levels, sides.begin(), [](double level) {
        return static_cast<char>((level <= 0.0 ? 1 : 0) | (level >= 0.0 ? 2 : 0));
    });
    std::vector<int> elements;
    for (int e = 0; e < cut_mesh.mesh.element_count(); ++e) {
        int reached = 0;
        for (const int vertex : cut_mesh.mesh.elements[e]) reached |= sides[vertex];
        if (reached == 3 && std::abs(cut_mesh.tags[e].mark) != level_set.cut) elements.push_back(e);
    }
    return elements;
}

CutResult cut(const CutMesh& cut_mesh, const LevelSet& level_set) {
    const std::size_t count = level_set.elements.size();
    Fragment whole{.sources = indices(cut_mesh.mesh.vertex_count())};
    CutMesh& result = whole.cut_mesh;
    result.mesh = {cut_mesh.mesh.vertices, roomy_copy(cut_mesh.mesh.elements, count)};
    result.corner_count = cut_mesh.corner_count;
    result.cell_size = cut_mesh.cell_size;
    result.ancestry = cut_mesh.ancestry;
    result.tags = roomy_copy(cut_mesh.tags, count);
    result.fractions = roomy_copy(cut_mesh.fractions, 2 * count);
    result.facets = roomy_copy(cut_mesh.facets, 8 * count);
    result.lattice = cut_mesh.lattice;

    OneRing ring(result, level_set.elements);
    std::vector<int> changed = CellSplitter(result, level_set).run(ring);
    ring.extend(result);
    split_vertices(whole, level_set, ring, changed);
    resurface(result, cut_mesh, level_set, ring, changed);
    sort_unique(changed);
    return {separate(std::move(whole), level_set.cut), std::move(changed)};
}

}  // namespace choron
