#include "meshing/sweep.h"

#include <cmath>
#include <numbers>

namespace choron {
namespace {

/// `copy_of(vertex, end)` gives a corner's index at end 0 or 1. Taking the corners in the order of
/// their numbers makes neighbouring prisms conform.
template <class CopyOf>
void add_prism(Tetrahedron base, const CopyOf& copy_of, SolidMesh& mesh) {
    int sign = sort_vertices(base);
    for (int step = 0; step < 4; ++step, sign = -sign) {
        Pentachoron element{};
        for (int i = 0; i < 5; ++i)
            element[i] = i <= step ? copy_of(base[i], 0) : copy_of(base[i - 1], 1);
        if (sign > 0) reverse(element);
        if (!has_repeated_vertex(element)) mesh.elements.push_back(element);
    }
}

}  // namespace

SolidMesh swept(const TetMesh& model, const Sweep& sweep) {
    const int count = model.vertex_count();
    const int levels = sweep.layers + (sweep.is_closed ? 0 : 1);
    SolidMesh mesh{.vertices = Points(4, levels * count)};
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        const int level = vertex / count;
        mesh.vertices.col(vertex) = sweep.place(vertex % count, 1.0 * level / sweep.layers);
    }
    const auto copy_of = [&](int vertex, int level) {
        return vertex + (!sweep.stays.empty() && sweep.stays[vertex] ? 0 : level % levels * count);
    };

    mesh.elements.reserve(model.elements.size() * 4 * sweep.layers);
    for (int layer = 0; layer < sweep.layers; ++layer) {
        for (const Tetrahedron& base : model.elements)
            add_prism(
                base, [&](int vertex, int end) { return copy_of(vertex, layer + end); }, mesh);
    }
    drop_unused_vertices(mesh);
    return mesh;
}

double equal_area_scale(int segments) {
    const double angle = 2.0 * std::numbers::pi / segments;
    return std::sqrt(angle / std::sin(angle));
}

}  // namespace choron
