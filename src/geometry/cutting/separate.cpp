#include "geometry/cutting/separate.h"

#include <algorithm>
#include <utility>

#include "base/disjoint_sets.h"
#include "base/indices.h"

namespace choron {
namespace {

/// Deals numbered things out among fragments, and remembers where each went.
struct Partition {
    explicit Partition(int fragments) : members(fragments) {}

    void assign(int fragment) {
        place_of.push_back(static_cast<int>(members[fragment].size()));
        members[fragment].push_back(static_cast<int>(place_of.size()) - 1);
    }

    std::vector<std::vector<int>> members;
    std::vector<int> place_of;
};

/// A larger fragment shares its parent's. A small one would copy far more of that in each cut than
/// it uses.
constexpr int kLargestWithOwnLattice = 600;

/// Renumbers a fragment's faces, and returns the lattice that they are then in.
FaceLattice own_lattice(CutMesh& fragment, const FaceLattice& shared) {
    std::vector<Face> faces;
    std::vector<int> origins;
    for (const Facet& facet : fragment.facets) {
        faces.push_back(facet.face);
        for (int i = 0; facet.face == 0 && std::cmp_less(i, fragment.corner_count); ++i) {
            if (i != facet.corner) origins.push_back(fragment.origins(facet.inner)[i]);
        }
    }
    sort_unique(origins);
    FaceLattice own = shared.part(faces, origins);
    for (std::size_t i = 0; i < faces.size(); ++i) fragment.facets[i].face = faces[i];
    return own;
}

/// Splits matter along the labels of its vertices.
class Splitter {
public:
    Splitter(const Fragment& whole, const DisjointSets::Labels& labels)
        : whole_(whole),
          vertices_(labels.count),
          elements_(labels.count),
          facets_(labels.count),
          points_(labels.count),
          tetrahedra_(labels.count) {
        const CutMesh& cut_mesh = whole.cut_mesh;
        const auto fragment_of = [&](int e) {
            return labels.of_item[cut_mesh.mesh.elements[e][0]];
        };
        for (const int label : labels.of_item) vertices_.assign(label);
        for (int e = 0; e < cut_mesh.mesh.element_count(); ++e) elements_.assign(fragment_of(e));
        for (const Facet& facet : cut_mesh.facets) facets_.assign(fragment_of(facet.inner));
        for (int i = 0; i < cut_mesh.surface.points.size(); ++i) {
            points_.assign(labels.of_item[cut_mesh.surface.points[i].terms[0].vertex]);
        }
        for (const Surface::Source& source : cut_mesh.surface.sources)
            tetrahedra_.assign(fragment_of(source.element));
    }

    Fragment fragment(int i) const {
        const CutMesh& from = whole_.cut_mesh;
        Fragment part{.sources = pick_out(whole_.sources, vertices_.members[i])};
        CutMesh& to = part.cut_mesh;
        to.mesh = {from.mesh.vertices(Eigen::all, vertices_.members[i]),
                   pick_out(from.mesh.elements, elements_.members[i])};
        for (Pentachoron& element : to.mesh.elements) {
            for (int& vertex : element) vertex = vertices_.place_of[vertex];
        }
        to.corner_count = from.corner_count;
        to.cell_size = from.cell_size;
        to.ancestry = pick_out(from.ancestry, vertices_.members[i]);
        to.tags = pick_out(from.tags, elements_.members[i]);
        to.fractions = {from.fractions.front()};
        for (CutMesh::Tag& tag : to.tags) {
            if (tag.fraction == 0) continue;
            to.fractions.push_back(from.fractions[tag.fraction]);
            tag.fraction = static_cast<int>(to.fractions.size()) - 1;
        }
        to.facets = pick_out(from.facets, facets_.members[i]);
        for (Facet& facet : to.facets) {
            facet.inner = elements_.place_of[facet.inner];
            if (!facet.is_bare()) facet.outer = elements_.place_of[facet.outer];
        }
        to.lattice = to.mesh.element_count() > kLargestWithOwnLattice
                         ? from.lattice
                         : own_lattice(to, from.lattice);
        to.surface = surface(i);
        return part;
    }

private:
    Surface surface(int i) const {
        const Surface& from = whole_.cut_mesh.surface;
        Surface to{{},
                   pick_out(from.tetrahedra, tetrahedra_.members[i]),
                   pick_out(from.sources, tetrahedra_.members[i])};
        for (const int point : points_.members[i]) to.points.add(from.points[point].terms);
        to.points.renumber_vertices(vertices_.place_of);
        for (Tetrahedron& tetrahedron : to.tetrahedra) {
            for (int& point : tetrahedron) point = points_.place_of[point];
        }
        for (Surface::Source& source : to.sources)
            source.element = elements_.place_of[source.element];
        return to;
    }

    const Fragment& whole_;
    Partition vertices_, elements_, facets_, points_, tetrahedra_;
};

int side_of(const CutMesh& cut_mesh, int cut) {
    const auto has_mark = [&](int mark) {
        return std::ranges::find(cut_mesh.tags, mark, &CutMesh::Tag::mark) != cut_mesh.tags.end();
    };
    return (has_mark(cut) ? 1 : 0) - (has_mark(-cut) ? 1 : 0);
}

}  // namespace

std::vector<Fragment> separate(Fragment whole, int cut) {
    DisjointSets sets(whole.cut_mesh.mesh.vertex_count());
    for (const Pentachoron& element : whole.cut_mesh.mesh.elements) sets.join_all(element);
    const DisjointSets::Labels labels = sets.labels();

    std::vector<Fragment> fragments;
    if (labels.count == 1) {
        fragments.push_back(std::move(whole));
    } else {
        const Splitter splitter(whole, labels);
        for (int i = 0; i < labels.count; ++i) fragments.push_back(splitter.fragment(i));
    }
    for (Fragment& fragment : fragments) fragment.side = side_of(fragment.cut_mesh, cut);
    std::ranges::sort(fragments, {}, [](const Fragment& fragment) {
        return std::pair(-fragment.cut_mesh.mesh.element_count(),
                         fragment.cut_mesh.ancestry.front().id);
    });
    return fragments;
}

}  // namespace choron
