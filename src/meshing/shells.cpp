#include "meshing/shells.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/disjoint_sets.h"
#include "geometry/adjacency.h"
#include "meshing/repair.h"
#include "meshing/winding.h"

namespace choron {
namespace {

/// More than this part of a mesh's volume in elements that are inside out is a fold.
constexpr double kMostFolded = 1e-3;

template <std::size_t N>
std::string format_place(const Vec4& x) {
    return fmt::format("({:.4g})", fmt::join(std::span(x.data(), N), ", "));
}

struct Probe {
    Vec4 point;
    Vec4 normal;
};

/// So many points of these elements, spread evenly over their area.
template <std::size_t N>
std::vector<Probe> probes_on(const Points& x, const std::vector<Simplex<N>>& elements, int count) {
    double total = 0.0;
    for (const Simplex<N>& element : elements) total += area_normal(x, element).norm();
    std::vector<Probe> probes;
    double area = 0.0;
    for (const Simplex<N>& element : elements) {
        const Vec4 normal = area_normal(x, element);
        for (area += normal.norm();
             (static_cast<double>(probes.size()) + 0.5) * total < area * count;) {
            // Multiples of irrational numbers, whose logarithms are even over a simplex.
            const Eigen::Array4d turns =
                static_cast<double>(probes.size() + 1) * Eigen::Array4d(2, 3, 5, 7).sqrt();
            const Eigen::Matrix<double, N, 1> weights = (turns - turns.floor()).log().head<N>();
            probes.push_back(
                {x(Eigen::all, element).lazyProduct(weights) / weights.sum(), normal.normalized()});
        }
    }
    return probes;
}

/// By the divergence theorem, a closed surface's moments are those of its volume, whether or not
/// its elements match facet to facet.
template <std::size_t N>
bool has_no_gap(const Points& x, const std::vector<Simplex<N>>& elements) {
    Box box;
    for (const Simplex<N>& element : elements) box.add(x(Eigen::all, element));
    Vec4 sum = Vec4::Zero();
    Mat4 moments = Mat4::Zero();
    double area = 0.0;
    for (const Simplex<N>& element : elements) {
        const Vec4 normal = area_normal(x, element);
        sum += normal;
        moments += (centroid(x, element) - box.centre()) * normal.transpose() / box.size().norm();
        area += normal.norm();
    }
    moments.diagonal().head<N>().array() -= moments.trace() / N;
    return sum.norm() + moments.norm() <= 1e-5 * area;
}

template <std::size_t N>
double volume_inside(const Points& x, const std::vector<Simplex<N>>& elements) {
    double sum = 0.0;
    for (const Simplex<N>& element : elements)
        sum += area_normal(x, element).dot(x.col(element[0]) - x.col(elements[0][0])) / N;
    return sum;
}

/// A closed patch is a shell. Open ones that touch are one together, with the file's orientation.
/// There are none if any has a gap.
template <std::size_t N>
std::vector<std::vector<Simplex<N>>> find_shells(Mesh<N>& surface) {
    const Patches patches = orient_alike(surface.elements);
    if (patches.is_one_sided) return {};
    DisjointSets touching(surface.vertex_count());
    for (int e = 0; e < surface.element_count(); ++e) {
        if (patches.is_open[patches.of_element[e]]) touching.join_all(surface.elements[e]);
    }
    const std::vector<int> group_of = touching.labels().of_item;
    std::map<int, std::vector<Simplex<N>>> by_key;
    for (int e = 0; e < surface.element_count(); ++e) {
        const int patch = patches.of_element[e];
        const Simplex<N>& element = surface.elements[e];
        by_key[patches.is_open[patch] ? -1 - group_of[element[0]] : patch].push_back(element);
    }
    std::vector<std::vector<Simplex<N>>> shells;
    for (auto& [key, shell] : by_key) {
        if (key < 0 && !has_no_gap(surface.vertices, shell)) return {};
        shells.push_back(std::move(shell));
    }
    return shells;
}

}  // namespace

template <std::size_t N>
double volume_inside(const Mesh<N>& surface) {
    return volume_inside(surface.vertices, surface.elements);
}

template <std::size_t N>
bool face_outwards(Mesh<N>& surface) {
    const Points& x = surface.vertices;
    const double size = Box::around(x).size().norm();
    std::vector<std::vector<Simplex<N>>> shells = find_shells(surface);
    if (shells.empty()) return false;
    std::vector<std::size_t> shell_of;
    surface.elements.clear();
    for (std::size_t i = 0; i < shells.size(); ++i) {
        if (volume_inside(x, shells[i]) < 0.0) reverse_all(shells[i]);
        std::ranges::copy(shells[i], std::back_inserter(surface.elements));
        shell_of.resize(surface.elements.size(), i);
    }

    if (shells.size() > 1) {
        const Winding<N> winding(surface);
        for (int e = 0; std::vector<Simplex<N>> & shell : shells) {
            const auto is_within_others = [&](const Probe& probe) {
                const auto all = winding.crossings(probe.point + 1e-5 * size * probe.normal);
                const auto is_of_another = [&](const auto& crossing) {
                    return shell_of[crossing.element] != shell_of[e];
                };
                return std::ranges::count_if(all, is_of_another) % 2 == 1;
            };
            if (std::ranges::all_of(probes_on(x, shell, 64), is_within_others)) reverse_all(shell);
            std::ranges::copy(shell, surface.elements.begin() + e);
            e += static_cast<int>(shell.size());
        }
    }
    return std::abs(volume_inside(surface)) > 1e-12 * std::pow(size, N);
}

template <std::size_t N>
std::optional<SelfIntersection> find_self_intersection(const Mesh<N>& surface) {
    const Winding<N> winding(surface);
    const double step = 1e-4 * Box::around(surface.vertices).size().norm();
    std::vector<Probe> probes = probes_on(surface.vertices, surface.elements, 2000);
    const auto all = static_cast<double>(probes.size());
    std::erase_if(probes, [&](const Probe& probe) {
        return winding.at(probe.point - step * probe.normal) <= 1 &&
               winding.at(probe.point + step * probe.normal) >= 0;
    });
    if (probes.empty()) return std::nullopt;
    return SelfIntersection{static_cast<double>(probes.size()) / all, probes.front().point};
}

template <std::size_t N>
std::string SelfIntersection::message() const {
    return fmt::format(
        "the solid intersects itself: about {:.2g}% of its surface lies inside it or is inside "
        "out, as at {}",
        std::min(99.0, 100.0 * share), format_place<N>(example));
}

template <std::size_t N>
void orient_solid(Mesh<N>& mesh, const Place& place) {
    drop_repeats(mesh.elements, false);
    if (mesh.elements.empty()) throw Error(place, "the mesh has no elements");
    drop_unused_vertices(mesh);
    const Patches patches = orient_alike(mesh.elements);
    std::vector<double> sums(patches.is_open.size());
    for (int e = 0; e < mesh.element_count(); ++e)
        sums[patches.of_element[e]] += signed_volume(mesh.vertices, mesh.elements[e]);

    double total = 0.0;
    double folded = 0.0;
    std::pair<double, int> worst{0.0, 0};
    for (int e = 0; e < mesh.element_count(); ++e) {
        if (sums[patches.of_element[e]] < 0.0) reverse(mesh.elements[e]);
        const double volume = signed_volume(mesh.vertices, mesh.elements[e]);
        total += std::abs(volume);
        folded -= std::min(volume, 0.0);
        worst = std::min(worst, {volume, e});
    }
    if (total <= 1e-12 * std::pow(Box::around(mesh.vertices).size().norm(), N - 1))
        throw Error(place, "the mesh is flat: its elements have no volume");

    const auto neighbours = find_neighbours(mesh.elements);
    const auto clash = std::ranges::find_if(
        neighbours, [](const auto& own) { return std::ranges::count(own, kOverlap) > 0; });
    if (clash == neighbours.end() && folded <= kMostFolded * total) return;
    const auto e = clash == neighbours.end() ? worst.second : clash - neighbours.begin();
    throw Error(place,
                fmt::format("the mesh intersects itself: element {}, at {}, overlaps another", e,
                            format_place<N - 1>(centroid(mesh.vertices, mesh.elements[e]))));
}

template double volume_inside(const TriMesh&);
template double volume_inside(const SurfaceMesh&);
template bool face_outwards(TriMesh&);
template bool face_outwards(SurfaceMesh&);
template std::optional<SelfIntersection> find_self_intersection(const TriMesh&);
template std::optional<SelfIntersection> find_self_intersection(const SurfaceMesh&);
template std::string SelfIntersection::message<3>() const;
template std::string SelfIntersection::message<4>() const;
template void orient_solid(TetMesh&, const Place&);
template void orient_solid(SolidMesh&, const Place&);

}  // namespace choron
