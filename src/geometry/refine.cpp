#include "geometry/refine.h"

#include <cmath>
#include <queue>
#include <tuple>

#include "geometry/edge_splitter.h"
#include "math/box.h"

namespace choron {

template <std::size_t N>
void refine(Mesh<N>& mesh, int elements, double short_enough) {
    if (mesh.element_count() >= elements) return;
    const double size = Box::around(mesh.vertices).size().norm();
    EdgeSplitter<N> splitter(std::move(mesh));

    // Lengths are rounded, so that equal edges tie at every scale. Of those, the oldest comes
    // first.
    std::priority_queue<std::tuple<long, int, int>> edges;
    const auto queue_edges_of = [&](int b) {
        for (const int a : splitter.older_neighbours(b)) {
            const double length = (splitter.x.col(a) - splitter.x.col(b)).norm();
            if (length > short_enough)
                edges.emplace(std::lround(1e4 * std::log(length / size)), -b, -a);
        }
    };
    for (int vertex = 0; vertex < splitter.vertex_count(); ++vertex) queue_edges_of(vertex);
    while (splitter.element_count() < elements && !edges.empty()) {
        const auto [length, minus_b, minus_a] = edges.top();
        edges.pop();
        queue_edges_of(splitter.split(-minus_a, -minus_b));
    }
    mesh = std::move(splitter).finish();
}

template void refine(TetMesh&, int, double);
template void refine(SolidMesh&, int, double);

}  // namespace choron
