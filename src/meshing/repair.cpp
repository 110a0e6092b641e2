#include "meshing/repair.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <unordered_map>

#include "base/disjoint_sets.h"
#include "base/indices.h"
#include "base/notices.h"
#include "geometry/adjacency.h"
#include "math/box.h"

namespace choron {
namespace {

/// The best triangulation of a polygon takes time in the cube of its corners.
constexpr std::size_t kMostCornersToOptimise = 400;

double area_of(const Points& x, std::span<const Triangle> triangles) {
    double sum = 0.0;
    for (const Triangle& triangle : triangles) sum += area_normal(x, triangle).norm();
    return sum;
}

/// The triangulation of least area (Barequet and Sharir 1995). For a flat polygon, that is one with
/// no overlap. A small charge on each diagonal settles ties.
void add_least_area(const Points& x, const std::vector<int>& loop,
                    std::vector<Triangle>& triangles) {
    const int n = static_cast<int>(loop.size());
    Eigen::MatrixXd cost = Eigen::MatrixXd::Zero(n, n);
    Eigen::MatrixXi apex(n, n);
    for (int span = 2; span < n; ++span) {
        for (int i = 0, j = span; j < n; ++i, ++j) {
            cost(i, j) = std::numeric_limits<double>::infinity();
            apex(i, j) = i + 1;
            for (int k = i + 1; k < j; ++k) {
                const double sum = cost(i, k) + cost(k, j) +
                                   area_normal(x, Triangle{loop[i], loop[k], loop[j]}).norm();
                if (sum < cost(i, j)) std::tie(cost(i, j), apex(i, j)) = std::pair(sum, k);
            }
            cost(i, j) += 1e-5 * (x.col(loop[i]) - x.col(loop[j])).squaredNorm();
        }
    }
    for (std::vector<std::pair<int, int>> waiting{{0, n - 1}}; !waiting.empty();) {
        const auto [i, j] = waiting.back();
        waiting.pop_back();
        if (j - i < 2) continue;
        triangles.push_back({loop[i], loop[apex(i, j)], loop[j]});
        waiting.insert(waiting.end(), {{i, apex(i, j)}, {apex(i, j), j}});
    }
}

/// A fan is right for a convex polygon. For another it still encloses the right volume, since
/// what it covers twice has both signs.
void add_polygon(const Points& x, const std::vector<int>& loop, std::vector<Triangle>& triangles) {
    if (loop.size() > 3 && loop.size() <= kMostCornersToOptimise)
        return add_least_area(x, loop, triangles);
    for (std::size_t i = 2; i < loop.size(); ++i)
        triangles.push_back({loop[0], loop[i - 1], loop[i]});
}

/// As many missing edges leave a vertex as reach it, so a walk along them always closes a loop.
std::vector<std::vector<int>> find_holes(const std::vector<Triangle>& triangles) {
    std::multimap<int, int> edges;  // those that would close the surface, from each vertex
    for (const auto [from, to] : open_edges(triangles)) edges.emplace(to, from);
    std::vector<std::vector<int>> holes;
    std::vector<int> walk;
    std::unordered_map<int, std::size_t> place_in_walk;
    while (!edges.empty()) {
        if (walk.size() < 2) {
            walk = {edges.begin()->first};
            place_in_walk = {{walk[0], 0}};
        }
        const int next = edges.extract(walk.back()).mapped();
        const auto [entry, is_new] = place_in_walk.try_emplace(next, walk.size());
        if (is_new) {
            walk.push_back(next);
            continue;
        }
        holes.emplace_back(walk.begin() + static_cast<int>(entry->second), walk.end());
        for (; walk.back() != next; walk.pop_back()) place_in_walk.erase(walk.back());
    }
    return holes;
}

/// For each vertex, the first that is near it. Only neighbours along an askew line are compared.
std::vector<int> first_near(const Points& x, double distance) {
    const Eigen::VectorXd along = Vec4(0.5711, 0.6571, 0.4123, 0.2551).transpose().lazyProduct(x);
    std::vector<int> order = indices(x.cols());
    std::ranges::sort(order, {}, [&](int vertex) { return along[vertex]; });
    DisjointSets sets(static_cast<int>(x.cols()));
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (std::size_t j = i + 1;
             j < order.size() && along[order[j]] - along[order[i]] <= distance; ++j) {
            const double apart = (x.col(order[i]) - x.col(order[j])).norm();
            if (apart <= distance) sets.join(order[i], order[j]);
            if (apart == 0.0) break;  // its twin will meet the rest
        }
    }
    const auto [set_of, count] = sets.labels();
    std::vector<int> first(count);
    for (int vertex = static_cast<int>(x.cols()) - 1; vertex >= 0; --vertex)
        first[set_of[vertex]] = vertex;
    return pick_out(first, set_of);
}

}  // namespace

template <std::size_t N>
void drop_repeats(std::vector<Simplex<N>>& simplices, bool cancels) {
    std::vector<std::tuple<Simplex<N>, int, int>> sorted;
    for (Simplex<N> simplex : simplices) {
        const int sign = sort_vertices(simplex);
        sorted.emplace_back(simplex, sorted.size(), sign);
    }
    std::ranges::sort(sorted);
    std::vector<int> kept;
    for (std::size_t i = 0; i < sorted.size();) {
        std::size_t first = i;
        const Simplex<N> vertices = std::get<0>(sorted[i]);
        int sum = 0;
        for (; i < sorted.size() && std::get<0>(sorted[i]) == vertices; ++i)
            sum += std::get<2>(sorted[i]);
        if (has_repeated_vertex(vertices) || (cancels && sum == 0)) continue;
        while (sum * std::get<2>(sorted[first]) < 0) ++first;
        kept.push_back(std::get<1>(sorted[first]));
    }
    std::ranges::sort(kept);
    simplices = pick_out(simplices, kept);
}

template <std::size_t N>
void weld_if_open(Mesh<N>& surface) {
    std::erase_if(surface.elements, has_repeated_vertex<N>);
    drop_unused_vertices(surface);
    if (std::ranges::count(orient_alike(surface.elements).is_open, true) == 0) return;
    const std::vector<int> first =
        first_near(surface.vertices, 1e-6 * Box::around(surface.vertices).size().norm());
    for (Simplex<N>& element : surface.elements) {
        for (int& vertex : element) vertex = first[vertex];
    }
    // Faces back to back are a wall between two bodies, unless the whole surface is double-sided.
    std::vector<Simplex<N>> outer = surface.elements;
    drop_repeats(outer, true);
    drop_repeats(surface.elements, false);
    if (!outer.empty()) surface.elements = std::move(outer);
    drop_unused_vertices(surface);
}

TriMesh triangulated(Points vertices, const std::vector<std::vector<int>>& polygons) {
    TriMesh surface{std::move(vertices)};
    for (std::size_t done = 0; const std::vector<int>& polygon : polygons) {
        if (++done % 16'384 == 0) Listener::tell_stage("Joining its faces");
        add_polygon(surface.vertices, polygon, surface.elements);
    }
    weld_if_open(surface);
    return surface;
}

Lids close_holes(TriMesh& surface) {
    const double area = area_of(surface.vertices, surface.elements);
    Lids lids;
    for (const std::vector<int>& hole : find_holes(surface.elements)) {
        if (hole.size() > 100) Listener::tell_stage("Closing its holes");
        add_polygon(surface.vertices, hole, surface.elements);
        ++lids.holes;
        lids.edges += hole.size();
    }
    lids.share = area_of(surface.vertices, surface.elements) / area - 1.0;
    return lids;
}

Lids close_holes(SurfaceMesh& surface) {
    const double area = volume(surface);
    const std::vector<Triangle> rim = outer_facets(surface).elements;
    DisjointSets sets(surface.vertex_count());
    for (const Triangle& triangle : rim) sets.join_all(triangle);
    const std::vector<int> hole_of = sets.labels().of_item;
    std::map<int, std::vector<Triangle>> holes;
    for (const Triangle& triangle : rim) holes[hole_of[triangle[0]]].push_back(triangle);

    int apex = surface.vertex_count();
    surface.vertices.conservativeResizeLike(Points::Zero(4, apex + std::ssize(holes)));
    for (const auto& [hole, triangles] : holes) {
        for (const auto [a, b, c] : triangles) {
            surface.vertices.col(apex) +=
                centroid(surface.vertices, Triangle{a, b, c}) / std::ssize(triangles);
            surface.elements.push_back({apex, b, a, c});
        }
        ++apex;
    }
    return {holes.size(), rim.size(), volume(surface) / area - 1.0};
}

template void drop_repeats(std::vector<Triangle>&, bool);
template void drop_repeats(std::vector<Tetrahedron>&, bool);
template void drop_repeats(std::vector<Pentachoron>&, bool);
template void weld_if_open(SurfaceMesh&);

}  // namespace choron
