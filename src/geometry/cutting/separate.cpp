#include "geometry/cutting/separate.h"

#include <algorithm>
#include <utility>

#include "base/disjoint_sets.h"
#include "base/indices.h"

namespace choron {
namespace {

/// Deals numbered things out among fragments, and remembers where each went.
struct Dealer {
    explicit Dealer(int fragments) : hands(fragments) {}

    void deal(int fragment) {
        place_of.push_back(static_cast<int>(hands[fragment].size()));
        hands[fragment].push_back(static_cast<int>(place_of.size()) - 1);
    }

    std::vector<std::vector<int>> hands;
    std::vector<int> place_of;
};

/// Splits matter along the labels of its vertices.
class Sorter {
public:
    Sorter(const Fragment& whole, const DisjointSets::Labels& labels)
        : whole_(whole),
          vertices_(labels.count),
          elements_(labels.count),
          walls_(labels.count),
          points_(labels.count),
          tetrahedra_(labels.count) {
        const Matter& matter = whole.matter;
        const auto fragment_of = [&](int e) { return labels.of_item[matter.mesh.elements[e][0]]; };
        for (const int label : labels.of_item) vertices_.deal(label);
        for (int e = 0; e < matter.mesh.element_count(); ++e) elements_.deal(fragment_of(e));
        for (const Wall& wall : matter.walls) walls_.deal(fragment_of(wall.inner));
        for (int i = 0; i < matter.surface.points.size(); ++i) {
            points_.deal(labels.of_item[matter.surface.points[i].terms[0].vertex]);
        }
        for (const Surface::Source& source : matter.surface.sources)
            tetrahedra_.deal(fragment_of(source.element));
    }

    Fragment fragment(int i) const {
        const Matter& from = whole_.matter;
        Fragment part{.sources = pick_out(whole_.sources, vertices_.hands[i])};
        Matter& to = part.matter;
        to.mesh = {from.mesh.vertices(Eigen::all, vertices_.hands[i]),
                   pick_out(from.mesh.elements, elements_.hands[i])};
        for (Pentachoron& element : to.mesh.elements) {
            for (int& vertex : element) vertex = vertices_.place_of[vertex];
        }
        to.corner_count = from.corner_count;
        to.cell_size = from.cell_size;
        to.ancestry = pick_out(from.ancestry, vertices_.hands[i]);
        to.tags = pick_out(from.tags, elements_.hands[i]);
        to.fillings = {from.fillings.front()};
        for (Matter::Tag& tag : to.tags) {
            if (tag.filling == 0) continue;
            to.fillings.push_back(from.fillings[tag.filling]);
            tag.filling = static_cast<int>(to.fillings.size()) - 1;
        }
        to.walls = pick_out(from.walls, walls_.hands[i]);
        for (Wall& wall : to.walls) {
            wall.inner = elements_.place_of[wall.inner];
            if (!wall.is_bare()) wall.outer = elements_.place_of[wall.outer];
        }
        to.lattice = from.lattice;
        to.surface = surface(i);
        return part;
    }

private:
    Surface surface(int i) const {
        const Surface& from = whole_.matter.surface;
        Surface to{{},
                   pick_out(from.tetrahedra, tetrahedra_.hands[i]),
                   pick_out(from.sources, tetrahedra_.hands[i])};
        for (const int point : points_.hands[i]) to.points.add(from.points[point].terms);
        to.points.renumber_vertices(vertices_.place_of);
        for (Tetrahedron& tetrahedron : to.tetrahedra) {
            for (int& point : tetrahedron) point = points_.place_of[point];
        }
        for (Surface::Source& source : to.sources)
            source.element = elements_.place_of[source.element];
        return to;
    }

    const Fragment& whole_;
    Dealer vertices_, elements_, walls_, points_, tetrahedra_;
};

int side_of(const Matter& matter, int cut) {
    const auto has_mark = [&](int mark) {
        return std::ranges::find(matter.tags, mark, &Matter::Tag::mark) != matter.tags.end();
    };
    return (has_mark(cut) ? 1 : 0) - (has_mark(-cut) ? 1 : 0);
}

}  // namespace

std::vector<Fragment> separate(Fragment whole, int cut) {
    DisjointSets sets(whole.matter.mesh.vertex_count());
    for (const Pentachoron& element : whole.matter.mesh.elements) sets.join_all(element);
    const DisjointSets::Labels labels = sets.labels();

    std::vector<Fragment> fragments;
    if (labels.count == 1) {
        fragments.push_back(std::move(whole));
    } else {
        const Sorter sorter(whole, labels);
        for (int i = 0; i < labels.count; ++i) fragments.push_back(sorter.fragment(i));
    }
    for (Fragment& fragment : fragments) fragment.side = side_of(fragment.matter, cut);
    std::ranges::sort(fragments, {}, [](const Fragment& fragment) {
        return std::pair(-fragment.matter.mesh.element_count(),
                         fragment.matter.ancestry.front().id);
    });
    return fragments;
}

}  // namespace choron
