#include "meshing/simplify.h"

#include <meshoptimizer.h>

#include "math/box.h"
#include "meshing/repair.h"

namespace choron {

void simplify(TriMesh& surface, int triangles) {
    if (surface.element_count() <= triangles) return;
    constexpr float kMostError = 0.01F;  // as a part of its size
    const Box box = Box::around(surface.vertices);
    const Eigen::Matrix4Xf x = (surface.vertices.colwise() - box.centre()).cast<float>();
    std::vector<Triangle> fewer(surface.elements.size());
    const std::size_t corners =
        meshopt_simplify(fewer.front().data(), surface.elements.front().data(),
                         3 * surface.elements.size(), x.data(), x.cols(), sizeof(Eigen::Vector4f),
                         3 * static_cast<std::size_t>(triangles), kMostError);
    fewer.resize(corners / 3);
    drop_repeats(fewer, true);
    surface.elements = std::move(fewer);
    drop_unused_vertices(surface);
}

}  // namespace choron
