#include "geometry/validate.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/adjacency.h"

namespace choron {
namespace {

bool is_flat(const Points& x, const Pentachoron& element) {
    double longest_edge = 0.0;
    double largest_facet = 0.0;
    for (int i = 0; i < 5; ++i) {
        largest_facet = std::max(largest_facet, area_normal(x, facet(element, i)).norm());
        for (int j = 0; j < i; ++j) {
            longest_edge = std::max(longest_edge, (x.col(element[i]) - x.col(element[j])).norm());
        }
    }
    // Volume = facet * height / 4. When even the largest facet is flat, both are only rounding.
    const double thinnest = 1e-6 * longest_edge;
    const bool has_base = largest_facet > thinnest * thinnest * longest_edge;
    return !has_base || 4.0 * std::abs(signed_volume(x, element)) <= thinnest * largest_facet;
}

template <std::size_t N>
double mean_squared_edge(const Points& x, const Simplex<N>& element) {
    const Vec4 middle = centroid(x, element);
    double sum = 0.0;
    for (const int vertex : element) sum += (x.col(vertex) - middle).squaredNorm();
    return std::max(2.0 * sum / (N - 1), std::numeric_limits<double>::min());
}

}  // namespace

double quality(const Points& x, const Pentachoron& element) {
    const double regular = std::sqrt(5.0) / 96.0;
    return std::sqrt(std::max(0.0, signed_volume(x, element)) / regular) /
           mean_squared_edge(x, element);
}

double quality(const Points& x, const Tetrahedron& element) {
    const double regular = std::numbers::sqrt2 / 12.0;
    return std::cbrt((area_normal(x, element) / regular).squaredNorm()) /
           mean_squared_edge(x, element);
}

std::optional<MeshFault> find_flat_element(const SolidMesh& mesh) {
    for (int e = 0; e < mesh.element_count(); ++e) {
        if (is_flat(mesh.vertices, mesh.elements[e])) {
            return MeshFault{e, "is flat: its five vertices lie in one hyperplane, or very nearly"};
        }
    }
    return std::nullopt;
}

std::optional<MeshFault> find_fault(const SolidMesh& mesh) {
    if (auto fault = find_flat_element(mesh)) return fault;
    const auto neighbours = find_neighbours(mesh.elements);
    for (int e = 0; e < mesh.element_count(); ++e) {
        if (signed_volume(mesh.vertices, mesh.elements[e]) < 0.0) {
            return MeshFault{e, "is inside out"};
        }
        if (std::ranges::count(neighbours[e], kOverlap) > 0) {
            return MeshFault{e, "overlaps another: they lie on the same side of a shared facet"};
        }
    }
    return std::nullopt;
}

}  // namespace choron
