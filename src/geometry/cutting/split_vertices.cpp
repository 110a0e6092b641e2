#include "geometry/cutting/split_vertices.h"

#include <algorithm>

#include "base/disjoint_sets.h"

namespace choron {
namespace {

/// The elements round some vertices. Corner i of the kth of them is item 5 k + i.
struct Stars {
    Stars(const Matter& matter, const std::vector<int>& changed, const Section& section,
          const Vicinity& vicinity)
        : is_centre(matter.mesh.vertex_count()), place_of(matter.mesh.elements.size(), -1) {
        for (const int e : changed) {
            for (const int vertex : matter.corners(e)) is_centre[vertex] = 1;
        }
        for (const int e : vicinity.elements) {
            if (has_centre(matter.mesh.elements[e])) elements.push_back(e);
        }
        drop_unfinished(matter, section);
        for (int i = 0; i < std::ssize(elements); ++i) place_of[elements[i]] = i;
    }

    /// In a star that only this cut has entered, a whole element with corners on both of its sides
    /// still joins them. Most stars along a scalpel's edge are like that. Only the corners of
    /// elements that have been cut count, since the others' levels may yet change.
    void drop_unfinished(const Matter& matter, const Section& section) {
        Eigen::VectorXd settled = Eigen::VectorXd::Zero(section.levels.size());
        for (const int e : elements) {
            if (std::abs(matter.tags[e].mark) != section.cut) continue;
            for (const int vertex : matter.corners(e)) settled[vertex] = section.levels[vertex];
        }
        constexpr int kUnfinished = 1;
        constexpr int kCutBefore = 2;
        std::vector<int> flags(is_centre.size());
        for (const int e : elements) {
            const int cut = std::abs(matter.tags[e].mark);
            if (cut == section.cut) continue;
            const Vec5 levels = settled(matter.mesh.elements[e]);
            const bool joins_sides = levels.minCoeff() < 0.0 && levels.maxCoeff() > 0.0;
            const int flag = (cut != 0 ? kCutBefore : 0) | (joins_sides ? kUnfinished : 0);
            for (const int vertex : matter.corners(e)) flags[vertex] |= flag;
        }
        for (std::size_t vertex = 0; vertex < flags.size(); ++vertex) {
            if (flags[vertex] == kUnfinished) is_centre[vertex] = 0;
        }
        std::erase_if(elements, [&](int e) { return !has_centre(matter.mesh.elements[e]); });
    }

    bool has_centre(const Pentachoron& element) const {
        int centres = 0;
        for (const int vertex : element) centres += is_centre[vertex];
        return centres > 0;
    }

    /// Corners are in one group if walls lead from one to the other round their vertex.
    DisjointSets::Labels group_corners(const Matter& matter, const Vicinity& vicinity) const {
        DisjointSets corners(5 * static_cast<int>(elements.size()));
        for (const int w : vicinity.walls) {
            const Wall& wall = matter.walls[w];
            if (place_of[wall.inner] < 0 || wall.is_bare() || place_of[wall.outer] < 0) continue;
            const Pentachoron& inner = matter.mesh.elements[wall.inner];
            const Pentachoron& outer = matter.mesh.elements[wall.outer];
            for (int i = 0; std::cmp_less(i, matter.corner_count); ++i) {
                const int j = corner_of(outer, inner[i]);
                if (j >= 0 && is_centre[inner[i]] != 0)
                    corners.join(5 * place_of[wall.inner] + i, 5 * place_of[wall.outer] + j);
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
    Matter& matter = fragment.matter;
    std::vector<const CornerGroup*> stiffest(matter.mesh.vertex_count());
    for (const CornerGroup& group : groups) {
        if (group.vertex < 0) continue;
        const CornerGroup*& best = stiffest[group.vertex];
        if (best == nullptr || group.stiffness > best->stiffness) best = &group;
    }
    for (CornerGroup& group : groups) {
        if (group.vertex < 0) continue;
        if (stiffest[group.vertex] == &group) {
            matter.ancestry[group.vertex].is_inside = group.is_inside;
            continue;
        }
        const Ancestry parent = matter.ancestry[group.vertex];
        matter.ancestry.push_back(
            {matter.ancestry.back().id + 1, parent.id, parent.origin, group.is_inside});
        fragment.sources.push_back(group.vertex);
        group.vertex = static_cast<int>(fragment.sources.size()) - 1;
    }
    matter.mesh.vertices = Points(matter.mesh.vertices(Eigen::all, fragment.sources));
}

}  // namespace

void split_vertices(Fragment& fragment, const Section& section, const Vicinity& vicinity,
                    std::vector<int>& changed) {
    Matter& matter = fragment.matter;
    const Stars stars(matter, changed, section, vicinity);
    if (stars.elements.empty()) return;
    const auto [group_of, count] = stars.group_corners(matter, vicinity);

    std::vector<CornerGroup> groups(count);
    for (const int e : stars.elements) {
        const Filling& filling = matter.filling(e);
        for (std::size_t i = 0; i < matter.corner_count; ++i) {
            const int vertex = matter.mesh.elements[e][i];
            if (stars.is_centre[vertex] == 0) continue;
            CornerGroup& group = groups[group_of[5 * stars.place_of[e] + i]];
            group.vertex = vertex;
            group.stiffness += filling.stiffness;
            group.is_inside |= (filling.corners_inside >> i & 1U) != 0;
        }
    }
    add_twins(fragment, groups);

    for (const int e : stars.elements) {
        Pentachoron& element = matter.mesh.elements[e];
        const Pentachoron before = element;
        for (int i = 0; i < 5; ++i) {
            const int vertex = groups[group_of[5 * stars.place_of[e] + i]].vertex;
            if (vertex >= 0) element[i] = vertex;
        }
        if (matter.is_sheet()) element[4] = element[0];
        if (element != before) changed.push_back(e);
    }
}

}  // namespace choron
