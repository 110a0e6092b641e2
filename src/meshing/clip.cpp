#include "meshing/clip.h"

#include <utility>

#include "geometry/edge_splitter.h"

namespace choron {

template <std::size_t N>
Mesh<N> clipped(Mesh<N> mesh, std::vector<double>& levels,
                const std::function<double(int, int)>& crossing) {
    const auto at_corners = [&](const Simplex<N>& element) {
        return Eigen::Matrix<double, N, 1>(
            Eigen::VectorXd::Map(levels.data(), std::ssize(levels))(element));
    };
    std::erase_if(mesh.elements, [&](const Simplex<N>& element) {
        return at_corners(element).minCoeff() >= 0.0 && at_corners(element).maxCoeff() > 0.0;
    });
    EdgeSplitter<N> splitter(std::move(mesh));
    for (int b = 0, count = splitter.vertex_count(); b < count; ++b) {
        for (const int a : splitter.older_neighbours(b)) {
            if (levels[a] * levels[b] < 0.0) splitter.split(a, b, crossing(a, b));
        }
    }
    levels.resize(splitter.vertex_count(), 0.0);
    mesh = std::move(splitter).finish();
    std::erase_if(mesh.elements,
                  [&](const Simplex<N>& element) { return at_corners(element).maxCoeff() > 0.0; });
    return mesh;
}

template TetMesh clipped(TetMesh, std::vector<double>&, const std::function<double(int, int)>&);
template SolidMesh clipped(SolidMesh, std::vector<double>&, const std::function<double(int, int)>&);

}  // namespace choron
