#include "physics/contact/hull.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <unordered_set>

#include "base/indices.h"
#include "geometry/coarsening.h"

namespace choron {
namespace {

constexpr int kLeafSize = 12;

/// A ridge is bent if its angle times its length is this part of the hull's scale. Leaving out the
/// others lets surfaces overlap by a few hundredths of that.
constexpr double kLeastBend = 0.25;
constexpr double kKeenAngle = radians(50.0);
constexpr double kFlatAngle = 1e-4;

/// A crowded hull has more tetrahedra than this, in all and for each cell of its surface. A grid
/// has six.
constexpr int kManyTetrahedra = 300;
constexpr double kManyInACell = 30.0;

/// A surface that is finer than its mesh has so many probes along a cell.
constexpr double kProbesPerCell = 2.0;

/// A cut face's points are thinned to this part of a cell, where that moves the face by less than
/// this part of the hull's scale.
constexpr double kCutFaceSpacing = 0.9;
constexpr double kCutFaceTolerance = 0.03;

/// Each tetrahedron's centre, and then its normal times a length.
using Places = Eigen::Matrix<double, 8, Eigen::Dynamic>;

// Once a node is small it is split by its normals, so that leaves are nearly flat.
void add_nodes(const Places& places, double flat, std::span<int> order, int first, int last,
               std::vector<Hull::Node>& nodes) {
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

/// The ball whose volume it has, if it is drawn smooth and its points lie on one sphere.
std::optional<Ball> ball_of(const Solid& solid) {
    const Points& x = solid.skin->rest.vertices;
    if (solid.is_sheet() || solid.skin->crease_angle <= radians(45.0)) return std::nullopt;
    const Vec4 centre = Box::around(x).centre();
    const Eigen::VectorXd radii = (x.colwise() - centre).colwise().norm();
    const double radius = std::pow(2.0 * solid.rest_volume / std::pow(std::numbers::pi, 2), 0.25);
    if (radii.minCoeff() < 0.9999 * radii.maxCoeff() || radius < 0.8 * radii[0])
        return std::nullopt;
    return Ball{centre, radius};
}

/// A cut leaves some seventy tetrahedra in each cell of its face, where a grid has six.
CoarseSurface without_spare_points(const Solid& solid) {
    const Surface& surface = solid.surface;
    std::vector<bool> is_spare(surface.points.size());
    for (int t = 0; t < std::ssize(surface.tetrahedra) && !solid.is_sheet(); ++t) {
        if (surface.sources[t].cut == 0) continue;
        for (const int point : surface.tetrahedra[t])
            is_spare[point] = surface.points[point].terms.size() > 1;
    }
    if (std::ranges::count(is_spare, true) == 0)
        return {surface.tetrahedra, indices(surface.tetrahedra.size())};
    return coarsened(solid.skin->rest, is_spare,
                     {.spacing = kCutFaceSpacing * solid.cell_size,
                      .tolerance = kCutFaceTolerance * solid.contact_scale});
}

/// Finds a hull's features, once it has its tetrahedra.
class HullSurvey {
public:
    HullSurvey(const Solid& solid, Hull& hull)
        : solid_(solid),
          hull_(hull),
          x_(solid.skin->rest.vertices),
          breadth_(0.5 * Box::around(x_).size().norm()),
          normals_(4, std::ssize(hull.tetrahedra)),
          is_whole_(hull.tetrahedra.size()) {
        for (int t = 0; t < normals_.cols(); ++t) {
            normals_.col(t) = area_normal(x_, hull.seeds[t]).normalized();
            is_whole_[t] = !hull.is_crowded &&
                           std::ranges::all_of(hull.tetrahedra[t],
                                               [&](int point) { return is_vertex(point); });
        }
        find_stars();
        find_leaves();
    }

    /// Returns whether none is concave.
    bool find_ridges() {
        const auto across = find_neighbours(hull_.tetrahedra);
        bool is_convex = true;
        for (int t = 0; t < std::ssize(across); ++t) {
            for (int corner = 0; corner < 4; ++corner) {
                const int other = across[t][corner];
                const bool is_rim = solid_.is_sheet() && other == kNoNeighbour;
                if (other < t && !is_rim) continue;
                const Triangle points = facet(hull_.tetrahedra[t], corner);
                const double angle = is_rim ? std::numbers::pi : bend(t, corner, other);
                is_convex = is_convex && angle > -kFlatAngle;
                add_ridge({points, {t, is_rim ? t : other}, sharpness(angle, points)});
            }
        }
        hull_.ridges = sharpest_first(ridges_);
        return is_convex;
    }

    void find_edges() {
        std::ranges::sort(sharp_sides_, {}, &Hull::Edge::points);
        std::vector<std::pair<int, Hull::Edge>> owned;
        std::vector<int> seen_from(x_.cols(), -1);
        for (int point = 0; point < x_.cols(); ++point) {
            seen_from[point] = point;
            for (const int t : stars_[point]) {
                for (const int other : hull_.tetrahedra[t]) {
                    if (std::exchange(seen_from[other], point) == point) continue;
                    hull_.neighbours.items.push_back(other);
                    if (other < point) continue;
                    const Hull::Edge edge{{point, other}, sharpness({point, other})};
                    if (edge.sharpness != Hull::kFlat || is_whole_[t])
                        owned.emplace_back(leaf_of_[t], edge);
                }
            }
            hull_.neighbours.close_list();
        }
        hull_.edges = sharpest_first(owned);
    }

    void find_probes() {
        std::vector<int> others;
        for (int point = 0; point < x_.cols(); ++point) {
            if (!stars_[point].empty())
                (is_corner(point) ? hull_.corners : others).push_back(point);
        }
        std::vector<std::pair<int, Hull::Probe>> owned;
        const auto add = [&](int point, bool sticks_out) {
            owned.push_back({leaf_of_[stars_[point].front()], {point, sticks_out}});
        };
        for (const int point : hull_.corners) {
            if (is_first_in_its_place(point) || !hull_.is_crowded) add(point, true);
        }
        for (const int point : others) {
            if (is_first_in_its_place(point) || is_vertex(point)) add(point, false);
        }
        hull_.probes = sorted_into(owned, hull_.nodes.size());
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
        for (const Hull::Sharpness least : {Hull::kBent, Hull::kKeen}) {
            const auto is_sharp = [&](const auto& entry) {
                return entry.second.sharpness >= least;
            };
            sharp = sharp.first(sharp.size() - std::ranges::partition(sharp, is_sharp).size());
        }
        return sorted_into(owned, hull_.nodes.size());
    }

    void find_leaves() {
        leaf_of_.resize(hull_.tetrahedra.size());
        std::vector<int> seen_in(x_.cols(), -1);
        for (int node = 0; node < std::ssize(hull_.nodes); ++node) {
            const auto [first, last, second_child, is_keen] = hull_.nodes[node];
            for (int t = first; t < last && second_child == 0; ++t) {
                leaf_of_[t] = node;
                for (const int point : hull_.tetrahedra[t]) {
                    if (std::exchange(seen_in[point], node) != node)
                        hull_.points.items.push_back(point);
                }
            }
            hull_.points.close_list();
        }
    }

    bool is_vertex(int point) const { return solid_.surface.points[point].terms.size() == 1; }

    void find_stars() {
        std::vector<std::pair<int, int>> entries;
        entries.reserve(4 * hull_.tetrahedra.size());
        for (int t = 0; t < normals_.cols(); ++t) {
            for (const int point : hull_.tetrahedra[t]) entries.emplace_back(point, t);
        }
        stars_ = sorted_into(entries, x_.cols());
    }

    /// The angle between two neighbours' normals. It is negative in a solid's valley.
    double bend(int t, int corner, int other) const {
        const double chord = (normals_.col(t) - normals_.col(other)).norm();
        if (chord < kFlatAngle || normals_.col(t).isZero() || normals_.col(other).isZero())
            return 0.0;
        const Tetrahedron& own = hull_.tetrahedra[t];
        const Vec4 wing = x_.col(own[corner]) - x_.col(own[(corner + 1) % 4]);
        const bool is_valley = !solid_.is_sheet() && normals_.col(other).dot(wing) > 0.0;
        return (is_valley ? -2.0 : 2.0) * std::asin(std::min(1.0, chord / 2.0));
    }

    Hull::Sharpness sharpness(double angle, const Triangle& points) const {
        if (angle <= 0.0 || hull_.is_crowded) return Hull::kFlat;
        const double length = edge_matrix(x_, points).colwise().norm().maxCoeff();
        if (angle > kKeenAngle) return Hull::kKeen;
        return angle * length > kLeastBend * hull_.scale ? Hull::kBent : Hull::kFlat;
    }

    /// In a solid, an edge sticks out where three ridges meet.
    Hull::Sharpness sharpness(const Simplex<2>& edge) const {
        const auto ridges = std::ranges::equal_range(sharp_sides_, edge, {}, &Hull::Edge::points);
        if (solid_.is_sheet()) return ridges.empty() ? Hull::kFlat : Hull::kBent;
        if (ridges.size() < 3) return Hull::kFlat;
        const auto keen = std::ranges::count(ridges, Hull::kKeen, &Hull::Edge::sharpness);
        return keen >= 3 ? Hull::kKeen : Hull::kBent;
    }

    void add_ridge(const Hull::Ridge& ridge) {
        if (ridge.sharpness == Hull::kFlat && !is_whole_[ridge.sides[0]]) return;
        ridges_.emplace_back(leaf_of_[ridge.sides[0]], ridge);
        if (ridge.sharpness == Hull::kFlat) return;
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
        return spread.determinant() > 1e-13 * std::pow(spread.trace(), 4);
    }

    /// A place is a small box at rest, and a vertex to ride on, which tells a gash's lips apart.
    bool is_first_in_its_place(int point) {
        const Vec4 place = x_.col(point) * (kProbesPerCell / std::min(solid_.cell_size, breadth_));
        std::uint64_t name = main_vertex(solid_.surface.points[point]);
        for (const double along : place) name = name * 1'000'003 + std::llround(along);
        return places_.insert(name).second;
    }

    const Solid& solid_;
    Hull& hull_;
    const Points& x_;
    double breadth_;
    Points normals_;
    std::vector<bool> is_whole_;  ///< whether a tetrahedron is a facet of the simulated mesh
    Lists<int> stars_;            ///< the tetrahedra round each point
    std::vector<int> leaf_of_;
    std::vector<std::pair<int, Hull::Ridge>> ridges_;
    std::vector<Hull::Edge> sharp_sides_;  ///< the three of each ridge that is not flat
    std::unordered_set<std::uint64_t> places_;
};

}  // namespace

Hull::Hull(const Solid& solid) : scale(solid.contact_scale), ball(ball_of(solid)) {
    const SurfaceMesh& rest = solid.skin->rest;
    const double area = volume(rest);
    const double cells = area / std::pow(solid.cell_size, 3);
    is_crowded = solid.detail ||
                 rest.element_count() > std::max<double>(kManyTetrahedra, kManyInACell * cells);

    const CoarseSurface coarse = without_spare_points(solid);
    const int count = static_cast<int>(coarse.tetrahedra.size());
    Places places(8, count);
    const double length = 1.5 * std::pow(area / count * 6.0, 1.0 / 3.0);
    for (int t = 0; t < count; ++t) {
        places.col(t) << centroid(rest.vertices, coarse.tetrahedra[t]),
            length * area_normal(rest.vertices, rest.elements[coarse.seeds[t]]).normalized();
    }
    std::vector<int> order = indices(count);
    add_nodes(places, 0.8 * length, order, 0, count, nodes);
    tetrahedra = pick_out(coarse.tetrahedra, order);
    for (const int seed : pick_out(coarse.seeds, order)) {
        seeds.push_back(rest.elements[seed]);
        elements.push_back(solid.surface.sources[seed].element);
    }

    HullSurvey survey(solid, *this);
    if (survey.find_ridges()) slack = scale;
    survey.find_edges();
    survey.find_probes();

    rest_bounds.resize(nodes.size());
    for (int i = static_cast<int>(nodes.size()) - 1; i >= 0; --i) {
        for (const int point : points[i])
            rest_bounds[i].add(Bounds::of(rest.vertices.col(point), rest.vertices.col(point)));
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
