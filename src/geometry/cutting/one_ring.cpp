#include "geometry/cutting/one_ring.h"

#include <algorithm>

namespace choron {

OneRing::OneRing(const CutMesh& cut_mesh, std::span<const int> crossed)
    : shared_corners(cut_mesh.mesh.elements.size()) {
    std::vector<char> has_origin(std::ranges::max(cut_mesh.ancestry, {}, &Ancestry::origin).origin +
                                 1);
    for (const int e : crossed) {
        for (const int origin : cut_mesh.origins(e)) has_origin[origin] = 1;
    }
    std::vector<int> is_shared(cut_mesh.ancestry.size());
    std::ranges::transform(cut_mesh.ancestry, is_shared.begin(),
                           [&](const Ancestry& vertex) { return has_origin[vertex.origin]; });
    std::ranges::transform(cut_mesh.mesh.elements, shared_corners.begin(),
                           [&](const Pentachoron& element) {
                               int count = 0;
                               for (const int vertex : element) count += is_shared[vertex];
                               return static_cast<char>(count);
                           });
    for (int e = 0; e < std::ssize(shared_corners); ++e) {
        if (shared_corners[e] > 0) elements.push_back(e);
    }
    extend(cut_mesh);
}

void OneRing::extend(const CutMesh& cut_mesh) {
    while (shared_corners.size() < cut_mesh.mesh.elements.size()) {
        elements.push_back(static_cast<int>(shared_corners.size()));
        shared_corners.push_back(5);
    }
    int f = known_facets;
    for (const Facet& facet : std::span(cut_mesh.facets).subspan(known_facets)) {
        if (shared_corners[facet.inner] > 0) facets.push_back(f);
        ++f;
    }
    known_facets = f;
}

}  // namespace choron
