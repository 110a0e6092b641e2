#include "editing/lineage.h"

#include <algorithm>
#include <array>
#include <utility>

#include "bodies/caged.h"

namespace choron {
namespace {

/// The middle of its fullest cell, at rest.
Vec4 inner_point(const Solid& solid) {
    int fullest = 0;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        if (solid.volume_of(e) > solid.volume_of(fullest)) fullest = e;
    }
    const CellFraction& fraction = solid.fraction(fullest);
    return solid.mesh.vertices(Eigen::all, solid.mesh.elements[fullest]) * fraction.corners /
           fraction.share();
}

/// Of the vertices that rest at one place, it takes the same one, or else the one that it was split
/// from. So the lips of an older gash keep their own motions.
int source_of(int vertex, const Solid& solid, const Solid& base,
              const std::multimap<std::array<double, 4>, int>& by_place) {
    const Vec4 x = solid.mesh.vertices.col(vertex);
    const auto [first, last] = by_place.equal_range({x[0], x[1], x[2], x[3]});
    int source = 0;
    if (first == last) {
        (base.mesh.vertices.colwise() - x).colwise().squaredNorm().minCoeff(&source);
        return source;
    }
    for (const int id : {solid.ancestry[vertex].id, solid.ancestry[vertex].parent}) {
        const auto same = std::find_if(
            first, last, [&](const auto& entry) { return base.ancestry[entry.second].id == id; });
        if (same != last) return same->second;
    }
    return first->second;
}

/// Whether a solid is made of another's matter. It may be that one before a mere gash.
bool descends_from(const Solid& solid, const Solid& ancestor) {
    return solid.rest_volume < 1.001 * ancestor.rest_volume &&
           locate_in(ancestor, ancestor.mesh.vertices, inner_point(solid.finest())).distance <
               1e-6 * ancestor.size;
}

}  // namespace

std::vector<Lineage::Descendant> Lineage::descendants_in(const Body& body) {
    std::map<Revision, std::shared_ptr<const VertexMap>> old = std::exchange(known_, {});
    std::vector<Descendant> descendants;
    for (std::size_t i = 0; i < body.pieces.size(); ++i) {
        const Solid& solid = *body.pieces[i].solid;
        const auto kept = old.find(solid.skin->revision);
        const auto map = kept != old.end() ? kept->second : map_of(solid, body.materials);
        known_[solid.skin->revision] = map;
        if (map) descendants.push_back({i, map});
    }
    return descendants;
}

std::shared_ptr<const Lineage::VertexMap> Lineage::map_of(
    const Solid& solid, const std::vector<Material>& materials) const {
    const Solid& base = *modes_->solid;
    if (!descends_from(solid, base)) return nullptr;
    std::multimap<std::array<double, 4>, int> by_place;
    for (int vertex = 0; const auto x : base.mesh.vertices.colwise())
        by_place.emplace(std::array{x[0], x[1], x[2], x[3]}, vertex++);

    VertexMap map{std::vector<int>(solid.mesh.vertex_count()), lumped_masses(solid, materials)};
    for (int vertex = 0; vertex < solid.mesh.vertex_count(); ++vertex)
        map.sources[vertex] = source_of(vertex, solid, base, by_place);
    return std::make_shared<VertexMap>(std::move(map));
}

}  // namespace choron
