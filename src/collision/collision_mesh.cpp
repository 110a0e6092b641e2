#include "collision/collision_mesh.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <unordered_set>

#include "base/indices.h"
#include "bodies/tolerances.h"
#include "collision/cut_face.h"
#include "geometry/coarsening.h"

namespace choron {
namespace {

constexpr int kLeafSize = 12;

/// A crowded mesh has more tetrahedra than this, in all and for each cell of its surface. A grid
/// has six.
constexpr int kManyTetrahedra = 300;
constexpr double kManyInACell = 30.0;

/// A surface that is finer than its mesh has so many probes along a cell.
constexpr double kProbesPerCell = 2.0;

/// Each tetrahedron's centre, and then its normal times a length.
using Places = Eigen::Matrix<double, 8, Eigen::Dynamic>;

// Once a node is small it is split by its normals, so that leaves are nearly flat.
void add_nodes(const Places& places, double flat, std::span<int> order, int first, int last,
               std::vector<CollisionMesh::Node>& nodes) {
    const std::size_t own = nodes.size();
    nodes.push_back({first, last});
    if (last - first == 1) return;
    const std::span<int> items = order.subspan(first, last - first);
    Eigen::Matrix<double, 8, 1> low = places.col(items[0]);
    Eigen::Matrix<double, 8, 1> high = low;
    for (const int item : items) {
        low = low.cwiseMin(places.col(item));
        high = high.cwiseMax(places.col(item));
    }
    int axis = 0;
    (high - low).maxCoeff(&axis);
    if (last - first <= kLeafSize) {
        if ((high - low).tail<4>().maxCoeff(&axis) < flat) return;
        axis += 4;
    }
    const auto along = [&](int item) { return places(axis, item); };
    const double divide = 0.49 * low[axis] + 0.51 * high[axis];
    auto middle =
        std::ranges::partition(items, [&](int item) { return along(item) < divide; }).begin();
    if (middle == items.begin() || middle == items.end())
        middle = items.begin() + (last - first) / 2;

    const int half = first + static_cast<int>(middle - items.begin());
    add_nodes(places, flat, order, first, half, nodes);
    nodes[own].second_child = static_cast<int>(nodes.size());
    add_nodes(places, flat, order, half, last, nodes);
}

/// A cut leaves some seventy tetrahedra in each cell of its face, where a grid has six.
CoarseSurface without_spare_points(const Solid& solid, std::span<const PointRole> roles) {
    const Surface& surface = solid.surface;
    std::vector<bool> is_spare(roles.size());
    for (std::size_t i = 0; i < roles.size(); ++i) is_spare[i] = roles[i] == PointRole::kSpare;
    if (std::ranges::count(is_spare, true) == 0)
        return {surface.tetrahedra, indices(surface.tetrahedra.size())};
    return coarsened(solid.skin->rest, is_spare,
                     {.spacing = kCutFaceSpacing * solid.cell_size,
                      .tolerance = kCutFaceTolerance * solid.contact_scale});
}

/// The same surface with flat faces of any size. Each pass merges points that are twice as far
/// apart.
CoarseSurface flattened(const Solid& solid) {
    SurfaceMesh surface = solid.skin->rest;
    CoarseSurface coarse{surface.elements, indices(surface.elements.size())};
    const std::vector<bool> is_spare(surface.vertex_count(), true);
    const double cell = solid.finest().cell_size;
    const double size = solid.rest_bounds.size().norm();
    if (solid.is_sheet() || !(cell > 1e-6 * size)) return coarse;
    for (int pass = 0; std::ldexp(cell, pass) < 8.0 * std::max(size, cell); ++pass) {
        const double spacing = std::min(std::ldexp(cell, pass), size);
        const CoarseSurface next = coarsened(surface, is_spare, {spacing, kFlatness * cell});
        coarse = {next.tetrahedra, pick_out(coarse.seeds, next.seeds)};
        surface.elements = next.tetrahedra;
    }
    return coarse;
}

/// The places in `seeds` of the largest tetrahedron that each cut has left.
std::vector<int> largest_of_each_cut(const Solid& solid, std::span<const int> seeds) {
    const SurfaceMesh& fine = solid.skin->rest;
    std::map<int, std::pair<double, int>> by_cut;
    for (int t = 0; t < std::ssize(seeds); ++t) {
        const int cut = solid.surface.sources[seeds[t]].cut;
        if (cut == 0) continue;
        const double area = area_normal(fine.vertices, fine.elements[seeds[t]]).norm();
        by_cut[cut] = std::max(by_cut[cut], {area, t});
    }
    std::vector<int> largest;
    largest.reserve(by_cut.size());
    for (const auto& [cut, own] : by_cut) largest.push_back(own.second);
    return largest;
}

/// Finds a mesh's features, once it has its tetrahedra.
class MeshSurvey {
public:
    MeshSurvey(const Solid& solid, CollisionMesh& mesh)
        : solid_(solid),
          mesh_(mesh),
          x_(mesh.rest),
          breadth_(0.5 * Box::around(x_).size().norm()),
          normals_(mesh.rest_normals),
          is_whole_(mesh.tetrahedra.size()) {
        for (int t = 0; t < normals_.cols(); ++t) {
            is_whole_[t] = mesh.is_soft && !mesh.is_crowded &&
                           std::ranges::all_of(mesh.tetrahedra[t],
                                               [&](int point) { return is_vertex(point); });
        }
        find_stars();
        find_leaves();
    }

    /// Returns whether none is concave.
    bool find_ridges() {
        const auto across = find_neighbours(mesh_.tetrahedra);
        bool is_convex = true;
        for (int t = 0; t < std::ssize(across); ++t) {
            for (int corner = 0; corner < 4; ++corner) {
                const int other = across[t][corner];
                const bool is_rim = solid_.is_sheet() && other == kNoNeighbour;
                if (other < t && !is_rim) continue;
                const Triangle points = facet(mesh_.tetrahedra[t], corner);
                const double angle = is_rim ? std::numbers::pi : bend(t, corner, other);
                is_convex = is_convex && angle > -kFlatAngle;
                add_ridge({points, {t, is_rim ? t : other}, sharpness(angle, points)});
            }
        }
        mesh_.ridges = sharpest_first(ridges_);
        return is_convex;
    }

    void find_edges() {
        std::ranges::sort(sharp_sides_, {}, &CollisionMesh::Edge::points);
        std::vector<std::pair<int, CollisionMesh::Edge>> owned;
        std::vector<int> seen_from(x_.cols(), -1);
        for (int point = 0; point < x_.cols(); ++point) {
            seen_from[point] = point;
            for (const int t : stars_[point]) {
                for (const int other : mesh_.tetrahedra[t]) {
                    if (std::exchange(seen_from[other], point) == point) continue;
                    mesh_.neighbours.items.push_back(other);
                    if (other < point) continue;
                    const CollisionMesh::Edge edge{{point, other}, sharpness({point, other})};
                    if (edge.sharpness != CollisionMesh::kFlat || is_whole_[t])
                        owned.emplace_back(leaf_of_[t], edge);
                }
            }
            mesh_.neighbours.close_list();
        }
        mesh_.edges = sharpest_first(owned);
    }

    /// `roles` is empty for a rigid mesh.
    void find_probes(std::span<const PointRole> roles) {
        std::vector<int> corners;
        std::vector<int> others;
        for (int point = 0; point < x_.cols(); ++point) {
            if (!stars_[point].empty()) (is_corner(point) ? corners : others).push_back(point);
        }
        std::vector<std::pair<int, CollisionMesh::Probe>> owned;
        const auto add = [&](int point, bool sticks_out) {
            owned.push_back({leaf_of_[stars_[point].front()], {point, sticks_out}});
        };
        const auto is_needed = [&](int point) {
            return mesh_.is_soft && (is_vertex(point) || roles[point] == PointRole::kFootprint);
        };
        for (const int point : corners) {
            if (is_first_in_its_place(point) || is_needed(point) || !mesh_.is_crowded)
                add(point, true);
        }
        for (const int point : others) {
            if (is_first_in_its_place(point) || is_needed(point)) add(point, false);
        }
        mesh_.probes = sorted_into(owned, mesh_.nodes.size());
    }

private:
    template <class Item>
    static Lists<Item> sorted_into(const std::vector<std::pair<int, Item>>& entries,
                                   std::size_t lists) {
        Lists<Item> result{std::vector<Item>(entries.size()), std::vector<int>(lists + 1)};
        for (const auto& [list, item] : entries) ++result.starts[list + 1];
        std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
        std::vector<int> next = result.starts;
        for (const auto& [list, item] : entries) result.items[next[list]++] = item;
        return result;
    }

    template <class Feature>
    Lists<Feature> sharpest_first(std::vector<std::pair<int, Feature>>& owned) const {
        std::span sharp(owned);
        for (const CollisionMesh::Sharpness least : {CollisionMesh::kBent, CollisionMesh::kKeen}) {
            const auto is_sharp = [&](const auto& entry) {
                return entry.second.sharpness >= least;
            };
            sharp = sharp.first(sharp.size() - std::ranges::partition(sharp, is_sharp).size());
        }
        return sorted_into(owned, mesh_.nodes.size());
    }

    void find_leaves() {
        leaf_of_.resize(mesh_.tetrahedra.size());
        std::vector<int> seen_in(x_.cols(), -1);
        for (int node = 0; node < std::ssize(mesh_.nodes); ++node) {
            const auto [first, last, second_child, is_keen] = mesh_.nodes[node];
            for (int t = first; t < last && second_child == 0; ++t) {
                leaf_of_[t] = node;
                for (const int point : mesh_.tetrahedra[t]) {
                    if (std::exchange(seen_in[point], node) != node)
                        mesh_.points.items.push_back(point);
                }
            }
            mesh_.points.close_list();
        }
    }

    bool is_vertex(int point) const { return solid_.surface.points[point].terms.size() == 1; }

    void find_stars() {
        std::vector<std::pair<int, int>> entries;
        entries.reserve(4 * mesh_.tetrahedra.size());
        for (int t = 0; t < normals_.cols(); ++t) {
            for (const int point : mesh_.tetrahedra[t]) entries.emplace_back(point, t);
        }
        stars_ = sorted_into(entries, x_.cols());
    }

    /// The angle between two neighbours' normals. It is negative in a solid's valley.
    double bend(int t, int corner, int other) const {
        const double chord = (normals_.col(t) - normals_.col(other)).norm();
        if (chord < kFlatAngle || normals_.col(t).isZero() || normals_.col(other).isZero())
            return 0.0;
        const Tetrahedron& own = mesh_.tetrahedra[t];
        const Vec4 wing = x_.col(own[corner]) - x_.col(own[(corner + 1) % 4]);
        const bool is_end_of_gash = chord > 2.0 - kFlatAngle;
        const bool is_valley =
            !solid_.is_sheet() && (is_end_of_gash || normals_.col(other).dot(wing) > 0.0);
        return (is_valley ? -2.0 : 2.0) * std::asin(std::min(1.0, chord / 2.0));
    }

    CollisionMesh::Sharpness sharpness(double angle, const Triangle& points) const {
        if (angle <= 0.0 || mesh_.is_crowded) return CollisionMesh::kFlat;
        const double length = edge_matrix(x_, points).colwise().norm().maxCoeff();
        if (angle > kKeenAngle) return CollisionMesh::kKeen;
        return angle * length > (mesh_.is_soft ? kLeastBend : kLeastRigidBend) * mesh_.scale
                   ? CollisionMesh::kBent
                   : CollisionMesh::kFlat;
    }

    /// In a solid, an edge sticks out where three ridges meet.
    CollisionMesh::Sharpness sharpness(const Simplex<2>& edge) const {
        const auto ridges =
            std::ranges::equal_range(sharp_sides_, edge, {}, &CollisionMesh::Edge::points);
        if (solid_.is_sheet()) return ridges.empty() ? CollisionMesh::kFlat : CollisionMesh::kBent;
        if (ridges.size() < 3) return CollisionMesh::kFlat;
        const auto keen =
            std::ranges::count(ridges, CollisionMesh::kKeen, &CollisionMesh::Edge::sharpness);
        return keen >= 3 ? CollisionMesh::kKeen : CollisionMesh::kBent;
    }

    void add_ridge(const CollisionMesh::Ridge& ridge) {
        if (ridge.sharpness == CollisionMesh::kFlat && !is_whole_[ridge.sides[0]]) return;
        ridges_.emplace_back(leaf_of_[ridge.sides[0]], ridge);
        if (ridge.sharpness == CollisionMesh::kFlat) return;
        for (int corner = 0; corner < 3; ++corner) {
            Simplex<2> side = facet(ridge.points, corner);
            sort_vertices(side);
            sharp_sides_.push_back({side, ridge.sharpness});
        }
    }

    /// Whether the normals round it span all four dimensions.
    bool is_corner(int point) const {
        if (solid_.is_sheet()) return true;
        Mat4 spread = Mat4::Zero();
        for (const int t : stars_[point]) spread += normals_.col(t) * normals_.col(t).transpose();
        return spans_four_dimensions(spread);
    }

    /// A place is a small box at rest, and a vertex to ride on, which tells a gash's lips apart.
    bool is_first_in_its_place(int point) {
        const Vec4 place = x_.col(point) * (kProbesPerCell / std::min(solid_.cell_size, breadth_));
        std::uint64_t name = mesh_.is_soft ? main_vertex(solid_.surface.points[point]) : 0;
        for (const double along : place) name = name * 1'000'003 + std::llround(along);
        return places_.insert(name).second;
    }

    const Solid& solid_;
    CollisionMesh& mesh_;
    const Points& x_;
    double breadth_;
    const Points& normals_;
    std::vector<bool> is_whole_;  ///< whether a tetrahedron is a facet of the simulated mesh
    Lists<int> stars_;            ///< the tetrahedra round each point
    std::vector<int> leaf_of_;
    std::vector<std::pair<int, CollisionMesh::Ridge>> ridges_;
    std::vector<CollisionMesh::Edge> sharp_sides_;  ///< the three of each ridge that is not flat
    std::unordered_set<std::uint64_t> places_;
};

}  // namespace

CollisionMesh::CollisionMesh(const Solid& its_solid, bool is_a_soft_one)
    : solid(its_solid), is_soft(is_a_soft_one), scale(solid.contact_scale) {
    const SurfaceMesh& fine = solid.skin->rest;
    const std::vector<PointRole> roles = is_soft ? point_roles(solid) : std::vector<PointRole>();
    const CoarseSurface coarse = is_soft ? without_spare_points(solid, roles) : flattened(solid);
    const int count = static_cast<int>(coarse.tetrahedra.size());
    const double area = volume(fine);
    const double cells = area / std::pow(solid.cell_size, 3);
    is_crowded =
        is_soft && (solid.detail ||
                    fine.element_count() > std::max<double>(kManyTetrahedra, kManyInACell * cells));

    Places places(8, count);
    Points normals(4, count);
    const double length = 1.5 * std::pow(area / count * 6.0, 1.0 / 3.0);
    for (int t = 0; t < count; ++t) {
        normals.col(t) = area_normal(fine.vertices, fine.elements[coarse.seeds[t]]).normalized();
        places.col(t) << centroid(fine.vertices, coarse.tetrahedra[t]), length * normals.col(t);
    }
    std::vector<int> order = indices(count);
    add_nodes(places, 0.8 * length, order, 0, count, nodes);
    rest_normals = normals(Eigen::all, order);
    SurfaceMesh own{fine.vertices, pick_out(coarse.tetrahedra, order)};
    if (is_soft) {
        for (const int seed : pick_out(coarse.seeds, order)) {
            seeds.push_back(fine.elements[seed]);
            elements.push_back(solid.surface.sources[seed].element);
        }
        cut_faces = largest_of_each_cut(solid, pick_out(coarse.seeds, order));
    } else {
        drop_unused_vertices(own);
    }
    rest = std::move(own.vertices);
    tetrahedra = std::move(own.elements);

    MeshSurvey survey(solid, *this);
    if (survey.find_ridges()) slack = scale;
    survey.find_edges();
    corners = points.items;
    sort_unique(corners);
    survey.find_probes(roles);

    rest_bounds.resize(nodes.size());
    for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) {
        for (const int point : points[i])
            rest_bounds[i].add(Bounds::of(rest.col(point), rest.col(point)));
        nodes[i].is_keen = (!ridges[i].empty() && ridges[i][0].sharpness == kKeen) ||
                           (!edges[i].empty() && edges[i][0].sharpness == kKeen);
        if (nodes[i].second_child == 0) continue;
        for (const int child : {i + 1, nodes[i].second_child}) {
            rest_bounds[i].add(rest_bounds[child]);
            nodes[i].is_keen |= nodes[child].is_keen;
        }
    }
}

}  // namespace choron
