#include "collision/collision_mesh.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <unordered_set>

#include "base/indices.h"
#include "bodies/tolerances.h"
#include "collision/flat_faces.h"
#include "collision/surface_samples.h"

namespace choron {
namespace {

constexpr int kLeafSize = 12;

/// A rigid surface has so many probes along a cell, besides its corners.
constexpr double kProbesPerCell = 2.0;

/// A tetrahedron is thin if its volume is less than this share of the cube of its longest edge. One
/// of a grid has 0.03.
constexpr double kThinShare = 0.008;

/// Each tetrahedron's centre, and then its normal times a length.
using Places = Eigen::Matrix<double, 8, Eigen::Dynamic>;

// Once a node is small it is split by its normals, so that leaves are nearly flat.
void add_nodes(const Places& places, double flat, std::span<int> order, int first, int last,
               std::vector<CollisionMesh::Node>& nodes) {
    const std::size_t own = nodes.size();
    nodes.push_back({first, last, static_cast<int>(own) + 1});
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
    add_nodes(places, flat, order, half, last, nodes);
    nodes[own].after = static_cast<int>(nodes.size());
}

/// A solid's surface with flat faces of any size. Each pass merges points that are twice as far
/// apart.
CoarseSurface flattened(const Solid& solid) {
    SurfaceMesh surface = solid.skin->rest;
    CoarseSurface coarse{surface.elements, indices(surface.elements.size())};
    const double cell = solid.finest().cell_size;
    const double size = solid.rest_bounds.size().norm();
    if (solid.is_sheet() || !(cell > 1e-6 * size)) return coarse;
    for (int pass = 0; std::ldexp(cell, pass) < 8.0 * std::max(size, cell); ++pass) {
        const double spacing = std::min(std::ldexp(cell, pass), size);
        const CoarseSurface next = coarsened(surface, {spacing, kFlatness * cell});
        coarse = {next.tetrahedra, pick_out(coarse.seeds, next.seeds)};
        surface.elements = next.tetrahedra;
    }
    return coarse;
}

/// Renumbers the tetrahedra's corners from 0, and returns the points that they were.
std::vector<int> compact(std::vector<Tetrahedron>& tetrahedra, int point_count) {
    std::vector<int> numbers(point_count, -1);
    std::vector<int> kept;
    for (Tetrahedron& corners : tetrahedra) {
        for (int& point : corners) {
            if (numbers[point] < 0) {
                numbers[point] = static_cast<int>(kept.size());
                kept.push_back(point);
            }
            point = numbers[point];
        }
    }
    return kept;
}

/// An affine fragment has too few vertices to tell its corners apart, so its zones are orthants.
void embed(const Solid& solid, std::span<const int> points, CollisionMesh& mesh) {
    for (const int point : points) mesh.embedding.add(solid.surface.points[point].terms);
    for (int i = 0; i < solid.inner_points.size(); ++i)
        mesh.embedding.add(solid.inner_points[i].terms);
    mesh.zone_count = solid.is_affine() ? 16 : solid.mesh.vertex_count();
    const Vec4 centre = solid.mesh.vertices.rowwise().mean();
    for (int i = 0; i < mesh.embedding.size(); ++i) {
        mesh.zones.push_back(solid.is_affine() ? (mesh.rest.col(i).array() > centre.array())
                                                     .cast<int>()
                                                     .matrix()
                                                     .dot(Eigen::Vector4i(1, 2, 4, 8))
                                               : main_vertex(mesh.embedding[i]));
    }
}

/// Finds a mesh's ridges, edges and probes, once it has its tetrahedra.
class MeshSurvey {
public:
    MeshSurvey(const Solid& solid, CollisionMesh& mesh)
        : solid_(solid),
          mesh_(mesh),
          x_(mesh.rest),
          breadth_(0.5 * Box::around(x_).size().norm()),
          normals_(mesh.rest_normals),
          is_whole_(mesh.tetrahedra.size()),
          centres_(4, normals_.cols()) {
        for (int t = 0; t < normals_.cols(); ++t) {
            centres_.col(t) = centroid(x_, mesh.tetrahedra[t]);
            is_turned_.push_back(area_normal(x_, mesh.tetrahedra[t]).dot(normals_.col(t)) < 0.0);
            is_whole_[t] = mesh.is_soft && !solid.detail &&
                           std::ranges::all_of(mesh.tetrahedra[t],
                                               [&](int point) { return is_vertex(point); });
        }
        find_stars();
        find_leaves();
    }

    void borrow_normals() {
        std::vector<double> shares(normals_.cols());
        for (int t = 0; t < normals_.cols(); ++t) {
            const Tetrahedron& corners = mesh_.tetrahedra[t];
            if (is_whole_[t]) {
                shares[t] = 1.0;
                continue;
            }
            const Vec4 own = area_normal(x_, corners);
            const double longest = edge_matrix(x_, corners).colwise().squaredNorm().maxCoeff();
            const bool is_true = own.dot(normals_.col(t)) > 0.98 * own.norm();
            shares[t] =
                (is_true ? 1.0 : 1e-3) * own.dot(normals_.col(t)) / (longest * std::sqrt(longest));
        }
        for (int t = 0; t < normals_.cols(); ++t) {
            if (shares[t] >= kThinShare) continue;
            int best = t;
            for (int corner = 0; corner < 4 && !(shares[best] >= kThinShare); ++corner) {
                for (const int other : stars_[mesh_.tetrahedra[t][corner]]) {
                    if (shares[other] > shares[best] &&
                        normals_.col(other).dot(normals_.col(t)) > kSameNormal)
                        best = other;
                }
            }
            if (best != t) mesh_.borrowed_normals.push_back({t, best});
        }
    }

    void find_ridges() {
        // A cage's samples are as fine as it can feel, and their ridges would be mostly noise.
        const bool has_ridges = !mesh_.is_soft || !solid_.detail || solid_.is_affine();
        const auto across =
            has_ridges ? find_neighbours(mesh_.tetrahedra) : std::vector<Tetrahedron>();
        for (int t = 0; t < std::ssize(across); ++t) {
            for (int corner = 0; corner < 4; ++corner) {
                const int other = across[t][corner];
                const bool is_rim = solid_.is_sheet() && other == kNoNeighbour;
                if (other < t && !is_rim) continue;
                const Triangle points = facet(mesh_.tetrahedra[t], corner);
                const double angle = is_rim ? std::numbers::pi : bend(t, corner, other);
                add_ridge({points, {t, is_rim ? t : other}, sharpness(angle, points)});
            }
        }
        mesh_.ridges = sharpest_first(ridges_);
    }

    void find_edges() {
        std::ranges::sort(bent_sides_, {}, &CollisionMesh::Edge::points);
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

    void find_probes() {
        std::vector<std::pair<int, CollisionMesh::Probe>> owned;
        std::vector<int> others;
        for (int point = 0; point < x_.cols(); ++point) {
            mesh_.is_flat.push_back(mesh_.is_soft && !solid_.is_sheet() && is_flat(point));
            if (mesh_.is_soft || is_corner(point)) {
                owned.push_back({leaf_of_[stars_[point].front()], {point, true}});
                if (!mesh_.is_soft) claim_place(point);
            } else {
                others.push_back(point);
            }
        }
        for (const int point : others) {
            if (claim_place(point))
                owned.push_back({leaf_of_[stars_[point].front()], {point, false}});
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
        std::span front(owned);
        for (const CollisionMesh::Sharpness least : {CollisionMesh::kBent, CollisionMesh::kSharp}) {
            const auto belongs = [&](const auto& entry) { return entry.second.sharpness >= least; };
            front = front.first(front.size() - std::ranges::partition(front, belongs).size());
        }
        return sorted_into(owned, mesh_.nodes.size());
    }

    void find_leaves() {
        leaf_of_.resize(mesh_.tetrahedra.size());
        std::vector<int> seen_in(x_.cols(), -1);
        for (int node = 0; node < std::ssize(mesh_.nodes); ++node) {
            const CollisionMesh::Node& own = mesh_.nodes[node];
            for (int t = own.first; t < own.last && mesh_.is_leaf(node); ++t) {
                leaf_of_[t] = node;
                for (const int point : mesh_.tetrahedra[t]) {
                    if (std::exchange(seen_in[point], node) != node)
                        mesh_.points.items.push_back(point);
                }
            }
            mesh_.points.close_list();
        }
    }

    bool is_vertex(int point) const { return mesh_.embedding[point].terms.size() == 1; }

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
        const Vec4 ridge = x_.col(mesh_.tetrahedra[t][(corner + 1) % 4]);
        const auto rise = [&](int own, int over) {
            return (is_turned_[own] ? -1.0 : 1.0) *
                   normals_.col(over).dot(centres_.col(own) - ridge);
        };
        const bool is_end_of_gash = chord > 2.0 - kFlatAngle;
        const bool is_valley =
            !solid_.is_sheet() && (is_end_of_gash || rise(t, other) + rise(other, t) > 0.0);
        return (is_valley ? -2.0 : 2.0) * std::asin(std::min(1.0, chord / 2.0));
    }

    CollisionMesh::Sharpness sharpness(double angle, const Triangle& points) const {
        if (angle <= 0.0) return CollisionMesh::kFlat;
        const double length = edge_matrix(x_, points).colwise().norm().maxCoeff();
        if (angle > kSharpAngle) return CollisionMesh::kSharp;
        return angle * length > (mesh_.is_soft ? kLeastBend : kLeastRigidBend) * mesh_.scale
                   ? CollisionMesh::kBent
                   : CollisionMesh::kFlat;
    }

    /// In a solid, an edge sticks out where three ridges meet.
    CollisionMesh::Sharpness sharpness(const Simplex<2>& edge) const {
        const auto ridges =
            std::ranges::equal_range(bent_sides_, edge, {}, &CollisionMesh::Edge::points);
        if (solid_.is_sheet()) return ridges.empty() ? CollisionMesh::kFlat : CollisionMesh::kBent;
        if (ridges.size() < 3) return CollisionMesh::kFlat;
        const auto sharp =
            std::ranges::count(ridges, CollisionMesh::kSharp, &CollisionMesh::Edge::sharpness);
        return sharp >= 3 ? CollisionMesh::kSharp : CollisionMesh::kBent;
    }

    void add_ridge(const CollisionMesh::Ridge& ridge) {
        if (ridge.sharpness == CollisionMesh::kFlat && !is_whole_[ridge.sides[0]]) return;
        ridges_.emplace_back(leaf_of_[ridge.sides[0]], ridge);
        if (ridge.sharpness == CollisionMesh::kFlat) return;
        for (int corner = 0; corner < 3; ++corner) {
            Simplex<2> side = facet(ridge.points, corner);
            sort_vertices(side);
            bent_sides_.push_back({side, ridge.sharpness});
        }
    }

    bool is_flat(int point) const {
        const Vec4 first = normals_.col(stars_[point].front());
        return std::ranges::all_of(
            stars_[point], [&](int t) { return normals_.col(t).dot(first) > kSameContact; });
    }

    /// Whether the normals round it span all four dimensions.
    bool is_corner(int point) const {
        if (solid_.is_sheet()) return true;
        Mat4 spread = Mat4::Zero();
        for (const int t : stars_[point]) spread += normals_.col(t) * normals_.col(t).transpose();
        return spans_four_dimensions(spread);
    }

    /// Takes the small box at rest that a point is in. Returns false if another point has it.
    bool claim_place(int point) {
        const Vec4 place = x_.col(point) * (kProbesPerCell / std::min(solid_.cell_size, breadth_));
        std::uint64_t name = 0;
        for (const double along : place) name = name * 1'000'003 + std::llround(along);
        return places_.insert(name).second;
    }

    const Solid& solid_;
    CollisionMesh& mesh_;
    const Points& x_;
    double breadth_;
    const Points& normals_;
    std::vector<bool> is_whole_;   ///< whether a tetrahedron is a facet of the simulated mesh
    std::vector<bool> is_turned_;  ///< whether coarsening has turned it over
    Points centres_;
    Lists<int> stars_;  ///< the tetrahedra round each point
    std::vector<int> leaf_of_;
    std::vector<std::pair<int, CollisionMesh::Ridge>> ridges_;
    std::vector<CollisionMesh::Edge> bent_sides_;  ///< the three of each ridge that is not flat
    std::unordered_set<std::uint64_t> places_;
};

}  // namespace

CollisionMesh::CollisionMesh(const Solid& its_solid, bool is_a_soft_one)
    : solid(its_solid), is_soft(is_a_soft_one), scale(solid.contact_scale) {
    const SurfaceMesh& fine = solid.skin->rest;
    const CoarseSurface coarse = is_soft ? sample_surface(solid) : flattened(solid);
    const int count = static_cast<int>(coarse.tetrahedra.size());
    double area = 0.0;
    for (const Tetrahedron& corners : coarse.tetrahedra)
        area += area_normal(fine.vertices, corners).norm();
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
    tetrahedra = pick_out(coarse.tetrahedra, order);
    const std::vector<int> kept = compact(tetrahedra, fine.vertex_count());
    rest = fine.vertices(Eigen::all, kept);
    const std::vector<int> seeds = pick_out(coarse.seeds, order);
    if (is_soft) {
        embed(solid, kept, *this);
        for (const int seed : seeds) elements.push_back(solid.surface.sources[seed].element);
    } else {
        zones = indices(kept.size());
        zone_count = static_cast<int>(kept.size());
    }
    face_of.assign(count, kNoFace);
    if (!solid.is_sheet()) find_flat_faces(*this, pick_out(solid.skin->cuts, seeds));

    MeshSurvey survey(solid, *this);
    if (is_soft) survey.borrow_normals();
    survey.find_ridges();
    survey.find_edges();
    survey.find_probes();
    if (!solid.is_sheet()) find_hollows(*this);
    summarise_nodes();
}

void CollisionMesh::summarise_nodes() {
    rest_bounds.resize(nodes.size());
    for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) {
        for (const int point : points[i]) rest_bounds[i].add(Bounds::at(rest.col(point)));
        nodes[i].is_sharp = (!ridges[i].empty() && ridges[i][0].sharpness == kSharp) ||
                            (!edges[i].empty() && edges[i][0].sharpness == kSharp);
        if (is_leaf(i)) continue;
        for (const int child : {i + 1, nodes[i + 1].after}) {
            rest_bounds[i].add(rest_bounds[child]);
            nodes[i].is_sharp |= nodes[child].is_sharp;
            nodes[i].is_hollow |= nodes[child].is_hollow;
        }
    }
}

}  // namespace choron
