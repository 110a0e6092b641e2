#include "geometry/adjacency.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <span>
#include <utility>

#include "base/disjoint_sets.h"

namespace choron {
namespace {

/// One side of a facet. Its two sides have the same sorted vertices and opposite signs.
template <std::size_t N>
struct FacetSide {
    Simplex<N - 1> vertices;
    int element;
    short corner;
    short sign;
};

/// Sides are first dealt out by their lowest vertex, which leaves only short runs to sort.
template <std::size_t N>
std::vector<FacetSide<N>> sorted_facet_sides(const std::vector<Simplex<N>>& elements) {
    std::vector<std::size_t> next;
    for (Simplex<N> element : elements) {
        std::ranges::partial_sort(element, element.begin() + 2);
        if (element[1] + 2 > std::ssize(next)) next.resize(element[1] + 2);
        next[element[0] + 1] += N - 1;
        next[element[1] + 1] += 1;
    }
    std::partial_sum(next.begin(), next.end(), next.begin());

    std::vector<FacetSide<N>> sides(N * elements.size());
    for (int element = 0; element < std::ssize(elements); ++element) {
        for (std::size_t corner = 0; corner < N; ++corner) {
            Simplex<N - 1> vertices = facet(elements[element], corner);
            const auto sign = static_cast<short>(sort_vertices(vertices));
            sides[next[vertices[0]]++] = {vertices, element, static_cast<short>(corner), sign};
        }
    }
    std::size_t first = 0;
    for (const std::size_t last : next) {
        std::ranges::sort(std::span(sides).subspan(first, last - first), {},
                          &FacetSide<N>::vertices);
        first = last;
    }
    return sides;
}

/// Calls `visit(sides)` with all the sides of each facet.
template <std::size_t N, class Visit>
void for_each_facet(const std::vector<FacetSide<N>>& sides, const Visit& visit) {
    for (auto first = sides.begin(); first != sides.end();) {
        auto last = first;
        while (last != sides.end() && last->vertices == first->vertices) ++last;
        visit(std::span<const FacetSide<N>>(first, last));
        first = last;
    }
}

}  // namespace

template <std::size_t N>
std::vector<std::array<int, N>> find_neighbours(const std::vector<Simplex<N>>& elements) {
    std::vector<std::array<int, N>> neighbours(elements.size());
    for_each_facet(sorted_facet_sides(elements), [&](std::span<const FacetSide<N>> same) {
        if (same.size() == 2 && same[0].sign != same[1].sign) {
            neighbours[same[0].element][same[0].corner] = same[1].element;
            neighbours[same[1].element][same[1].corner] = same[0].element;
            return;
        }
        for (const FacetSide<N>& side : same) {
            neighbours[side.element][side.corner] = same.size() == 1 ? kNoNeighbour : kOverlap;
        }
    });
    return neighbours;
}

template <std::size_t N>
std::vector<Simplex<N>> cancel_opposites(const std::vector<Simplex<N>>& simplices) {
    std::vector<std::pair<Simplex<N>, int>> terms;
    terms.reserve(simplices.size());
    for (Simplex<N> simplex : simplices) {
        const int sign = sort_vertices(simplex);
        terms.emplace_back(simplex, sign);
    }
    std::ranges::sort(terms);

    std::vector<Simplex<N>> left;
    for (std::size_t i = 0; i < terms.size();) {
        Simplex<N> simplex = terms[i].first;
        int sum = 0;
        for (; i < terms.size() && terms[i].first == simplex; ++i) sum += terms[i].second;
        if (sum < 0) std::swap(simplex[0], simplex[1]);
        left.insert(left.end(), std::abs(sum), simplex);
    }
    return left;
}

std::vector<Simplex<2>> open_edges(const std::vector<Triangle>& triangles) {
    std::vector<Simplex<2>> edges;
    edges.reserve(3 * triangles.size());
    for (const auto [a, b, c] : triangles) {
        edges.push_back({a, b});
        edges.push_back({b, c});
        edges.push_back({c, a});
    }
    return cancel_opposites(edges);
}

// Item 2 e is element e as it is, and 2 e + 1 is its reverse. Items that agree are joined.
template <std::size_t N>
Patches orient_alike(std::vector<Simplex<N>>& elements) {
    const std::vector<FacetSide<N>> sides = sorted_facet_sides(elements);
    DisjointSets ways(2 * static_cast<int>(elements.size()));
    for_each_facet(sides, [&](std::span<const FacetSide<N>> same) {
        if (same.size() != 2) return;
        const int clash = same[0].sign == same[1].sign ? 1 : 0;
        ways.join(2 * same[0].element, 2 * same[1].element + clash);
        ways.join(2 * same[0].element + 1, 2 * same[1].element + 1 - clash);
    });
    const auto [way_of, count] = ways.labels();

    Patches patches{.is_open = std::vector<bool>((count + 1) / 2)};
    for (std::size_t e = 0; e < elements.size(); ++e) {
        patches.is_one_sided |= way_of[2 * e] == way_of[2 * e + 1];
        patches.of_element.push_back(way_of[2 * e] / 2);
        if (way_of[2 * e] > way_of[2 * e + 1]) reverse(elements[e]);
    }
    const auto patch_of = [&](const FacetSide<N>& side) {
        return patches.of_element[side.element];
    };
    for_each_facet(sides, [&](std::span<const FacetSide<N>> same) {
        for (const FacetSide<N>& side : same.first(std::min<std::size_t>(same.size(), 16))) {
            if (std::ranges::count(same, patch_of(side), patch_of) % 2 == 1)
                patches.is_open[patch_of(side)] = true;
        }
    });
    return patches;
}

template <std::size_t N>
std::vector<Mesh<N>> connected_pieces(const Mesh<N>& mesh) {
    DisjointSets sets(mesh.vertex_count());
    for (const Simplex<N>& element : mesh.elements) sets.join_all(element);
    const auto [piece_of, count] = sets.labels();

    std::vector<std::vector<int>> members(count);
    std::vector<int> new_index(piece_of.size());
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        new_index[vertex] = static_cast<int>(members[piece_of[vertex]].size());
        members[piece_of[vertex]].push_back(vertex);
    }
    std::vector<Mesh<N>> pieces(count);
    for (int i = 0; i < count; ++i) pieces[i].vertices = mesh.vertices(Eigen::all, members[i]);
    for (Simplex<N> element : mesh.elements) {
        Mesh<N>& piece = pieces[piece_of[element[0]]];
        for (int& vertex : element) vertex = new_index[vertex];
        piece.elements.push_back(element);
    }
    std::erase_if(pieces, [](const Mesh<N>& piece) { return piece.elements.empty(); });
    return pieces;
}

template std::vector<std::array<int, 3>> find_neighbours(const std::vector<Triangle>&);
template std::vector<std::array<int, 4>> find_neighbours(const std::vector<Tetrahedron>&);
template std::vector<std::array<int, 5>> find_neighbours(const std::vector<Pentachoron>&);
template std::vector<Triangle> cancel_opposites(const std::vector<Triangle>&);
template Patches orient_alike(std::vector<Triangle>&);
template Patches orient_alike(std::vector<Tetrahedron>&);
template Patches orient_alike(std::vector<Pentachoron>&);
template std::vector<SurfaceMesh> connected_pieces(const SurfaceMesh&);
template std::vector<SolidMesh> connected_pieces(const SolidMesh&);

}  // namespace choron
