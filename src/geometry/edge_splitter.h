#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "base/indices.h"
#include "geometry/mesh.h"

namespace choron {

/// Refines a mesh by splitting edges, each in every element round it. The mesh stays conforming and
/// oriented, and its old vertices and elements keep their indices.
template <std::size_t N>
class EdgeSplitter {
public:
    explicit EdgeSplitter(Mesh<N> mesh)
        : x(std::move(mesh.vertices)),
          elements(std::move(mesh.elements)),
          roots(indices(elements.size())),
          stars(x.cols()) {
        for (int e = 0; e < element_count(); ++e) {
            for (const int vertex : elements[e]) stars[vertex].push_back(e);
        }
    }

    int vertex_count() const { return static_cast<int>(stars.size()); }
    int element_count() const { return static_cast<int>(elements.size()); }

    /// Puts a vertex this part of the way from a to b, and returns it.
    int split(int a, int b, double part = 0.5) {
        const int middle = vertex_count();
        if (middle == x.cols()) x.conservativeResize(4, 2 * x.cols());
        x.col(middle) = (1.0 - part) * x.col(a) + part * x.col(b);
        stars.emplace_back();

        // Each element round the edge keeps the half at a, and a new one takes the half at b.
        for (int& e : stars[b]) {
            if (std::ranges::count(elements[e], a) == 0) continue;
            Simplex<N> half = elements[e];
            std::ranges::replace(half, a, middle);
            std::ranges::replace(elements[e], b, middle);
            stars[middle].push_back(e);
            roots.push_back(roots[e]);

            e = element_count();
            elements.push_back(half);
            for (const int vertex : half) {
                if (vertex != b) stars[vertex].push_back(e);
            }
        }
        return middle;
    }

    /// Whether some element has all these vertices.
    template <std::size_t M>
    bool has(const Simplex<M>& face) const {
        return std::ranges::any_of(stars[face[0]], [&](int e) {
            return std::ranges::all_of(
                face, [&](int vertex) { return std::ranges::count(elements[e], vertex) > 0; });
        });
    }

    /// The vertices that share an edge with this one and have lower indices.
    std::vector<int> older_neighbours(int b) const {
        std::vector<int> older;
        for (const int e : stars[b]) {
            std::ranges::copy_if(elements[e], std::back_inserter(older),
                                 [b](int vertex) { return vertex < b; });
        }
        sort_unique(older);
        return older;
    }

    Mesh<N> finish() && { return {x.leftCols(vertex_count()), std::move(elements)}; }

    Points x;  ///< with spare columns at the end
    std::vector<Simplex<N>> elements;
    std::vector<int> roots;               ///< for each element, the original one that it is part of
    std::vector<std::vector<int>> stars;  ///< the elements round each vertex
};

}  // namespace choron
