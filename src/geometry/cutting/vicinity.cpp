#include "geometry/cutting/vicinity.h"

#include <algorithm>

namespace choron {

Vicinity::Vicinity(const Matter& matter, std::span<const int> crossed)
    : shared_corners(matter.mesh.elements.size()) {
    std::vector<char> has_origin(std::ranges::max(matter.ancestry, {}, &Ancestry::origin).origin +
                                 1);
    for (const int e : crossed) {
        for (const int origin : matter.origins(e)) has_origin[origin] = 1;
    }
    std::vector<int> is_shared(matter.ancestry.size());
    std::ranges::transform(matter.ancestry, is_shared.begin(),
                           [&](const Ancestry& vertex) { return has_origin[vertex.origin]; });
    std::ranges::transform(matter.mesh.elements, shared_corners.begin(),
                           [&](const Pentachoron& element) {
                               int count = 0;
                               for (const int vertex : element) count += is_shared[vertex];
                               return static_cast<char>(count);
                           });
    for (int e = 0; e < std::ssize(shared_corners); ++e) {
        if (shared_corners[e] > 0) elements.push_back(e);
    }
    extend(matter);
}

void Vicinity::extend(const Matter& matter) {
    while (shared_corners.size() < matter.mesh.elements.size()) {
        elements.push_back(static_cast<int>(shared_corners.size()));
        shared_corners.push_back(5);
    }
    int w = known_walls;
    for (const Wall& wall : std::span(matter.walls).subspan(known_walls)) {
        if (shared_corners[wall.inner] > 0) walls.push_back(w);
        ++w;
    }
    known_walls = w;
}

}  // namespace choron
