#include "meshing/fill.h"

#include <algorithm>
#include <cmath>

#include "base/notices.h"
#include "geometry/adjacency.h"
#include "geometry/edge_splitter.h"
#include "geometry/grid.h"
#include "geometry/validate.h"
#include "meshing/delaunay.h"
#include "meshing/shells.h"
#include "meshing/winding.h"

namespace choron {
namespace {

/// As a part of the solid's size. It lies above the rounding of single-precision files.
constexpr double kOnSurface = 2e-7;

/// Neighbours that bend by less than this many radians are one flat face.
constexpr double kCoplanarAngle = 2e-3;

constexpr int kMostRounds = 8;

/// Points of a grid that are inside the solid and clear of its surface. Each is moved a little, so
/// that they share no sphere.
template <std::size_t N>
std::vector<Vec4> inner_points(const Mesh<N>& surface, const Winding<N>& winding, int count) {
    const Box box = Box::around(surface.vertices);
    const double volume = std::max(volume_inside(surface), 0.01 * box.size().head<N>().prod());
    const double spacing = std::pow(volume / std::max(count, 1), 1.0 / N);
    const Grid::Index cells = (box.size() / spacing).cast<int>().cwiseMax(1).cwiseMin(1000);
    const Grid grid{box.min, box.size().cwiseQuotient(cells.cast<double>())};
    const BoxTree tree = BoxTree::over(surface.vertices, surface.elements);

    std::vector<Vec4> points;
    double visited = 0.0;
    for_each_index(Grid::Index::Zero(), cells.array() - 1, [&](const Grid::Index& cell) {
        const Eigen::Array4d jitter = (++visited * Eigen::Array4d(2, 3, 5, 7).sqrt() * 10.0).sin();
        const Vec4 point =
            grid.position(cell).array() + (0.5 + 0.1 * jitter) * grid.spacing.array();
        const auto is_near = [&](int e) {
            const Vec4 normal = area_normal(surface.vertices, surface.elements[e]).normalized();
            return std::abs(normal.dot(point - surface.vertices.col(surface.elements[e][0]))) <
                   0.4 * spacing;
        };
        if (winding.at(point) != 0 && !tree.any_within(point, 0.4 * spacing, is_near))
            points.push_back(point);
    });
    return points;
}

/// The edges at which a 3D surface bends, and that a mesh on its vertices lacks.
std::vector<Simplex<2>> missing_creases(const TriMesh& surface, const TetMesh& mesh) {
    const EdgeSplitter<4> edges(mesh);
    const auto neighbours = find_neighbours(surface.elements);
    const auto normal = [&](int e) {
        return area_normal(surface.vertices, surface.elements[e]).normalized().eval();
    };
    std::vector<Simplex<2>> missing;
    for (int e = 0; e < surface.element_count(); ++e) {
        for (int corner = 0; corner < 3; ++corner) {
            const int other = neighbours[e][corner];
            const Simplex<2> edge = facet(surface.elements[e], corner);
            if (other > e && (normal(e) - normal(other)).norm() > kCoplanarAngle &&
                !edges.has(edge))
                missing.push_back(edge);
        }
    }
    return missing;
}

template <std::size_t N>
Mesh<N + 1> delaunay_of(const Mesh<N>& surface, const Points& inner) {
    Points points(4, surface.vertex_count() + inner.cols());
    points << surface.vertices, inner;
    return delaunay<N + 1>(points);
}

/// Halves the creases that the Delaunay mesh lacks, a few times over. Carving in the long, close
/// creases of a CAD model would multiply the elements a hundredfold.
TetMesh conforming_delaunay(TriMesh& surface, const Points& inner) {
    for (int round = 0;; ++round) {
        Listener::tell_stage("Meshing its vertices", 1.0 * round / kMostRounds);
        TetMesh mesh = delaunay_of(surface, inner);
        const std::vector<Simplex<2>> missing = missing_creases(surface, mesh);
        if (round == kMostRounds || 200 * missing.size() <= surface.elements.size()) return mesh;
        EdgeSplitter<3> splitter(std::move(surface));
        for (const auto [a, b] : missing) splitter.split(a, b);
        surface = std::move(splitter).finish();
    }
}

/// Whether a simplex has a point at which every function is positive. Each row holds one function,
/// at the simplex's corners.
template <class Values>
bool has_positive_point(const Values& values) {
    if ((values.rowwise().maxCoeff().array() <= 0.0).any()) return false;
    if ((values.rowwise().sum().array() > 0.0).all()) return true;

    // Halve the simplex where the first function that changes sign is zero.
    int row = 0;
    while (values.row(row).minCoeff() >= 0.0) ++row;
    int a = 0;
    int b = 0;
    const double high = values.row(row).maxCoeff(&a);
    const double low = values.row(row).minCoeff(&b);
    Values half = values;
    half.col(b) = (high * values.col(b) - low * values.col(a)) / (high - low);
    half(row, b) = 0.0;
    if (has_positive_point(half)) return true;
    half.col(a) = half.col(b);
    half.col(b) = values.col(b);
    return has_positive_point(half);
}

/// Splits a mesh until a surface passes through none of its elements.
template <std::size_t N>
class Carver {
public:
    Carver(Mesh<N + 1> mesh, double tolerance)
        : tree_(BoxTree::over(mesh.vertices, mesh.elements)),
          next_part_(mesh.elements.size(), -1),
          mesh_(std::move(mesh)),
          tolerance_(tolerance) {}

    void carve(const Simplex<N>& facet) {
        const Vec4 normal = area_normal(mesh_.x, facet);
        const Box box = bounding_box(mesh_.x, facet);
        const double width = box.size().norm();
        if (normal.norm() <= tolerance_ * std::pow(width, N - 2) || mesh_.has(facet)) return;
        normal_ = normal.normalized();
        origin_ = mesh_.x.col(facet[0]);

        std::vector<std::pair<int, int>> edges;
        tree_.for_each_meeting(box, [&](int root) {
            for (int e = root; e >= 0; e = next_part_[e])
                add_crossed_edges(mesh_.elements[e], facet, box, edges);
        });
        std::ranges::sort(edges);
        edges.erase(std::ranges::unique(edges).begin(), edges.end());
        for (auto [a, b] : edges) {
            if (mesh_.stars[a].size() < mesh_.stars[b].size()) std::swap(a, b);
            mesh_.split(a, b, level(a) / (level(a) - level(b)));
        }
        for (int e = static_cast<int>(next_part_.size()); e < mesh_.element_count(); ++e)
            next_part_.push_back(std::exchange(next_part_[mesh_.roots[e]], e));
    }

    int element_count() const { return mesh_.element_count(); }
    Mesh<N + 1> finish() && { return std::move(mesh_).finish(); }

private:
    double level(int vertex) const {
        const double height = normal_.dot(mesh_.x.col(vertex) - origin_);
        return std::abs(height) <= tolerance_ ? 0.0 : height;
    }

    void add_crossed_edges(const Simplex<N + 1>& element, const Simplex<N>& cutter,
                           const Box& cutter_box, std::vector<std::pair<int, int>>& edges) const {
        std::array<double, N + 1> levels{};
        std::ranges::transform(element, levels.begin(), [&](int vertex) { return level(vertex); });
        if (std::ranges::min(levels) >= 0.0 || std::ranges::max(levels) <= 0.0) return;
        if (!bounding_box(mesh_.x, element).meets(cutter_box)) return;

        // How far each corner of the cutter is inside each side of the element.
        Eigen::Matrix<double, N + 1, N> depths;
        for (std::size_t side = 0; side <= N; ++side) {
            const Simplex<N> corners = facet(element, side);
            const Vec4 outwards = area_normal(mesh_.x, corners).normalized();
            for (std::size_t i = 0; i < N; ++i)
                depths(side, i) = outwards.dot(mesh_.x.col(corners[0]) - mesh_.x.col(cutter[i])) -
                                  0.01 * tolerance_;
        }
        if (!has_positive_point(depths)) return;
        for (std::size_t i = 0; i <= N; ++i) {
            for (std::size_t j = 0; j <= N; ++j) {
                if (levels[i] < 0.0 && levels[j] > 0.0) edges.emplace_back(element[i], element[j]);
            }
        }
    }

    BoxTree tree_;                ///< over the first elements
    std::vector<int> next_part_;  ///< links the parts into which each of those is split
    EdgeSplitter<N + 1> mesh_;
    double tolerance_;
    Vec4 normal_ = Vec4::Zero();
    Vec4 origin_ = Vec4::Zero();
};

/// A point that stands for an element. Flat ones may lie in the surface, several deep, so all are
/// judged a step to the same side of it.
template <std::size_t N>
Vec4 point_in(const Points& x, const Simplex<N>& element, double tolerance) {
    double largest_facet = 0.0;
    for (std::size_t i = 0; i < N; ++i)
        largest_facet = std::max(largest_facet, area_normal(x, facet(element, i)).norm());
    const bool is_flat = (N - 1) * signed_volume(x, element) <= 2.0 * tolerance * largest_facet;
    const Vec4 step(0.5377, 0.6913, -0.4129, N == 5 ? 0.2987 : 0.0);
    return centroid(x, element) + (is_flat ? 20.0 * tolerance : 0.0) * step;
}

}  // namespace

template <std::size_t N>
std::optional<Mesh<N + 1>> fill_from_centre(const Mesh<N>& surface) {
    const int centre = surface.vertex_count();
    Mesh<N + 1> mesh{Points(4, centre + 1)};
    mesh.vertices << surface.vertices, Vec4(surface.vertices.rowwise().mean());
    for (const Simplex<N>& base : surface.elements) {
        Simplex<N + 1>& cone = mesh.elements.emplace_back(Simplex<N + 1>{centre});
        std::ranges::copy(base, cone.begin() + 1);
        if (signed_volume(mesh.vertices, cone) <= 0.0 || quality(mesh.vertices, cone) < 1e-3)
            return std::nullopt;
    }
    // Cones that do not match facet to facet would come apart.
    if (outer_facets(mesh).elements.size() != surface.elements.size()) return std::nullopt;
    return mesh;
}

template <std::size_t N>
std::optional<Mesh<N + 1>> fill(Mesh<N> surface, int inner_vertices, int most_elements) {
    Listener::tell_stage("Meshing its vertices");
    const Winding<N> winding(surface);
    const Points inner = to_points(inner_points(surface, winding, inner_vertices));
    const Box box = Box::around(surface.vertices);
    const double tolerance = kOnSurface * box.size().norm();

    Carver<N> carver(
        [&] {
            if constexpr (N == 3)
                return conforming_delaunay(surface, inner);
            else
                return delaunay_of(surface, inner);
        }(),
        tolerance);
    for (int e = 0; e < surface.element_count(); ++e) {
        if (e % 16 == 0)
            Listener::tell_stage("Carving its surface", 1.0 * e / surface.element_count());
        carver.carve(surface.elements[e]);
        if (carver.element_count() > most_elements) return std::nullopt;
    }
    Mesh<N + 1> mesh = std::move(carver).finish();

    std::vector<Simplex<N + 1>> inside;
    for (int e = 0; e < mesh.element_count(); ++e) {
        if (e % 4096 == 0)
            Listener::tell_stage("Finding its inside", 1.0 * e / mesh.element_count());
        const Vec4 point = point_in(mesh.vertices, mesh.elements[e], tolerance);
        if (box.distance(point) == 0.0 && winding.at(point) != 0)
            inside.push_back(mesh.elements[e]);
    }
    mesh.elements = std::move(inside);
    drop_unused_vertices(mesh);
    return mesh;
}

template std::optional<TetMesh> fill_from_centre(const TriMesh&);
template std::optional<SolidMesh> fill_from_centre(const SurfaceMesh&);
template std::optional<TetMesh> fill(TriMesh, int, int);
template std::optional<SolidMesh> fill(SurfaceMesh, int, int);

}  // namespace choron
