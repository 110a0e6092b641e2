#include "geometry/refine.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <vector>

#include "base/indices.h"
#include "math/box.h"

namespace choron {
namespace {

class Bisector {
public:
    explicit Bisector(SolidMesh& mesh)
        : elements_(mesh.elements),
          stars_(mesh.vertex_count()),
          size_(Box::around(mesh.vertices).size().norm()) {
        for (const auto x : mesh.vertices.colwise()) vertices_.emplace_back(x);
        for (int e = 0; e < mesh.element_count(); ++e) {
            for (const int vertex : elements_[e]) stars_[vertex].push_back(e);
        }
        for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) queue_edges_of(vertex);
    }

    void bisect_longest_edge() {
        const int a = edges_.top().a;
        const int b = edges_.top().b;
        edges_.pop();
        const int middle = static_cast<int>(vertices_.size());
        const Vec4 midpoint = (vertices_[a] + vertices_[b]) / 2.0;
        vertices_.push_back(midpoint);
        stars_.emplace_back();

        // Each element round the edge keeps the half at a, and a new one takes the half at b.
        for (int& e : stars_[b]) {
            if (std::ranges::count(elements_[e], a) == 0) continue;
            Pentachoron half = elements_[e];
            std::ranges::replace(half, a, middle);
            std::ranges::replace(elements_[e], b, middle);
            stars_[middle].push_back(e);

            e = static_cast<int>(elements_.size());
            elements_.push_back(half);
            for (const int vertex : half) {
                if (vertex != b) stars_[vertex].push_back(e);
            }
        }
        queue_edges_of(middle);
    }

    Points vertices() const { return to_points(vertices_); }

private:
    struct Edge {
        long length;  ///< rounded, so that equal edges tie at every scale
        int a;
        int b;

        /// Of equal edges, the oldest comes out of the queue first.
        bool operator<(const Edge& other) const {
            return std::tie(length, other.b, other.a) < std::tie(other.length, b, a);
        }
    };

    /// Queues the edges from b to older vertices.
    void queue_edges_of(int b) {
        std::vector<int> older;
        for (const int e : stars_[b]) {
            std::ranges::copy_if(elements_[e], std::back_inserter(older),
                                 [b](int vertex) { return vertex < b; });
        }
        sort_unique(older);
        for (const int a : older) {
            const double length = (vertices_[a] - vertices_[b]).norm() / size_;
            edges_.push({std::lround(1e4 * std::log(length)), a, b});
        }
    }

    std::vector<Pentachoron>& elements_;
    std::vector<Vec4> vertices_;
    std::vector<std::vector<int>> stars_;  ///< the elements round each vertex
    std::priority_queue<Edge> edges_;
    double size_;
};

}  // namespace

void refine(SolidMesh& mesh, int elements) {
    if (mesh.element_count() >= elements) return;
    Bisector bisector(mesh);
    while (mesh.element_count() < elements) bisector.bisect_longest_edge();
    mesh.vertices = bisector.vertices();
}

}  // namespace choron
