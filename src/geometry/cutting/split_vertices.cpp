#include "geometry/cutting/split_vertices.h"

#include <algorithm>

#include "base/disjoint_sets.h"

namespace choron {
namespace {

/// The elements round some vertices. Corner i of the kth of them is item 5 k + i.
struct Stars {
    Stars(const CutMesh& cut_mesh, const std::vector<int>& changed, const LevelSet& level_set,
          const OneRing& ring)
        : is_centre(cut_mesh.mesh.vertex_count()), place_of(cut_mesh.mesh.elements.size(), -1) {
        for (const int e : changed) {
            for (const int vertex : cut_mesh.corners(e)) is_centre[vertex] = 1;
        }
        for (const int e : ring.elements) {
            if (has_centre(cut_mesh.mesh.elements[e])) elements.push_back(e);
        }
        drop_unfinished(cut_mesh, level_set);
        for (int i = 0; i < std::ssize(elements); ++i) place_of[elements[i]] = i;
    }

    /// In a star that only this cut has entered, a whole element with corners on both of its sides
    /// still joins them. Most stars along a scalpel's edge are like that. Only the corners of
    /// elements that have been cut count, since the others' levels may yet change.
    void drop_unfinished(const CutMesh& cut_mesh, const LevelSet& level_set) {
        Eigen::VectorXd settled = Eigen::VectorXd::Zero(level_set.levels.size());
        for (const int e : elements) {
            if (std::abs(cut_mesh.tags[e].mark) != level_set.cut) continue;
            for (const int vertex : cut_mesh.corners(e)) settled[vertex] = level_set.levels[vertex];
        }
        constexpr int kUnfinished = 1;
        constexpr int kCutBefore = 2;
        std::vector<int> flags(is_centre.size());
        for (const int e : elements) {
            const int cut = std::abs(cut_mesh.tags[e].mark);
            if (cut == level_set.cut) continue;
            const Vec5 levels = settled(cut_mesh.mesh.elements[e]);
            const bool joins_sides = levels.minCoeff() < 0.0 && levels.maxCoeff() > 0.0;
            const int flag = (cut != 0 ? kCutBefore : 0) | (joins_sides ? kUnfinished : 0);
            for (const int vertex : cut_mesh.corners(e)) flags[vertex] |= flag;
        }
        for (std::size_t vertex = 0; vertex < flags.size(); ++vertex) {
            if (flags[vertex] == kUnfinished) is_centre[vertex] = 0;
        }
        std::erase_if(elements, [&](int e) { return !has_centre(cut_mesh.mesh.elements[e]); });
    }

    bool has_centre(const Pentachoron& element) const {
        int centres = 0;
        for (const int vertex : element) centres += is_centre[vertex];
        return centres > 0;
    }

    /// Corners are in one group if facets lead from one to the other round their vertex.
    DisjointSets::Labels group_corners(const CutMesh& cut_mesh, const OneRing& ring) const {
        DisjointSets corners(5 * static_cast<int>(elements.size()));
        for (const int f : ring.facets) {
            const Facet& facet = cut_mesh.facets[f];
            if (place_of[facet.inner] < 0 || facet.is_bare() || place_of[facet.outer] < 0) continue;
            const Pentachoron& inner = cut_mesh.mesh.elements[facet.inner];
            const Pentachoron& outer = cut_mesh.mesh.elements[facet.outer];
            for (int i = 0; std::cmp_less(i, cut_mesh.corner_count); ++i) {
                const int j = corner_of(outer, inner[i]);
                if (j >= 0 && is_centre[inner[i]] != 0)
                    corners.join(5 * place_of[facet.inner] + i, 5 * place_of[facet.outer] + j);
            }
        }
        return corners.labels();
    }

    std::vector<char> is_centre;
    std::vector<int> place_of;
    std::vector<int> elements;
};

struct CornerGroup {
    int vertex = -1;
    double stiffness = 0.0;
    bool is_inside = false;
};

/// Changes each group's vertex to a new twin, unless it is the stiffest round that vertex.
void add_twins(Fragment& fragment, std::vector<CornerGroup>& groups) {
    CutMesh& cut_mesh = fragment.cut_mesh;
    std::vector<const CornerGroup*> stiffest(cut_mesh.mesh.vertex_count());
    for (const CornerGroup& group : groups) {
        if (group.vertex < 0) continue;
        const CornerGroup*& best = stiffest[group.vertex];
        if (best == nullptr || group.stiffness > best->stiffness) best = &group;
    }
    for (CornerGroup& group : groups) {
        if (group.vertex < 0) continue;
        if (stiffest[group.vertex] == &group) {
            cut_mesh.ancestry[group.vertex].is_inside = group.is_inside;
            continue;
        }
        const Ancestry parent = cut_mesh.ancestry[group.vertex];
        cut_mesh.ancestry.push_back(
            {cut_mesh.ancestry.back().id + 1, parent.id, parent.origin, group.is_inside});
        fragment.sources.push_back(group.vertex);
        group.vertex = static_cast<int>(fragment.sources.size()) - 1;
    }
    cut_mesh.mesh.vertices = Points(cut_mesh.mesh.vertices(Eigen::all, fragment.sources));
}

}  // namespace

void split_vertices(Fragment& fragment, const LevelSet& level_set, const OneRing& ring,
                    std::vector<int>& changed) {
    CutMesh& cut_mesh = fragment.cut_mesh;
    const Stars stars(cut_mesh, changed, level_set, ring);
    if (stars.elements.empty()) return;
    const auto [group_of, count] = stars.group_corners(cut_mesh, ring);

    std::vector<CornerGroup> groups(count);
    for (const int e : stars.elements) {
        const CellFraction& fraction = cut_mesh.fraction(e);
        for (std::size_t i = 0; i < cut_mesh.corner_count; ++i) {
            const int vertex = cut_mesh.mesh.elements[e][i];
            if (stars.is_centre[vertex] == 0) continue;
            CornerGroup& group = groups[group_of[5 * stars.place_of[e] + i]];
            group.vertex = vertex;
            group.stiffness += fraction.stiffness;
            group.is_inside |= (fraction.corners_inside >> i & 1U) != 0;
        }
    }
    add_twins(fragment, groups);

    for (const int e : stars.elements) {
        Pentachoron& element = cut_mesh.mesh.elements[e];
        const Pentachoron before = element;
        for (int i = 0; i < 5; ++i) {
            const int vertex = groups[group_of[5 * stars.place_of[e] + i]].vertex;
            if (vertex >= 0) element[i] = vertex;
        }
        if (cut_mesh.is_sheet()) element[4] = element[0];
        if (element != before) changed.push_back(e);
    }
}

}  // namespace choron
