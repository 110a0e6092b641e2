#include "meshing/star_fill.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>

#include "base/notices.h"
#include "base/parallel.h"
#include "geometry/edge_splitter.h"
#include "meshing/delaunay.h"
#include "meshing/grid_fill.h"

namespace choron {
namespace {

constexpr int kMostStarFacets = 30'000;
constexpr int kStarCones = 60'000;

/// The most that filling in all under the overhangs may multiply the volume by.
constexpr double kMostOverhang = 1.5;

/// The most of all directions in which there may be nothing.
constexpr double kMostEmpty = 0.1;

/// Casts rays from the origin.
class StarRays {
public:
    struct Extent {
        double radius = 0.0;  ///< that keeps the volume
        double outermost = 0.0;
        Vec4 plane = Vec4::Zero();  ///< of the outermost facet: plane . x = 1
    };

    explicit StarRays(const SurfaceMesh& surface) : walls_(surface.element_count(), 16) {
        for (const Tetrahedron& facet : surface.elements) {
            const Mat4 corners = surface.vertices(Eigen::all, facet);
            const double height = area_normal(surface.vertices, facet).dot(corners.col(0));
            if (std::abs(height) <= 1e-10 * std::pow(corners.norm(), 4)) continue;
            const Mat4 inverse = corners.inverse();
            walls_.row(std::ssize(facets_)) = inverse.transpose().reshaped().cast<float>();
            facets_.push_back({inverse, height > 0.0 ? 1 : -1});
        }
        walls_.conservativeResize(std::ssize(facets_), 16);
    }

    /// The ray is bent by a hair, so that it meets no edge of a symmetrical solid exactly.
    Extent along(const Vec4& direction) const {
        const Vec4 ray =
            (direction.normalized() + 1e-6 * Vec4(0.5377, 0.6913, -0.4129, 0.2987)).normalized();
        const Eigen::Vector4f rough = ray.cast<float>();
        const auto side = [&](int wall) {
            return walls_.middleCols<4>(4 * wall).lazyProduct(rough).array();
        };
        const Eigen::ArrayXf depths = side(0).min(side(1)).min(side(2)).min(side(3));
        std::vector<std::pair<double, const Cone*>> hits;
        for (int i = 0; i < depths.size(); ++i) {
            if (depths[i] < -1e-3F) continue;
            if (const Vec4 weights = facets_[i].inverse * ray; weights.minCoeff() >= 0.0)
                hits.emplace_back(1.0 / weights.sum(), &facets_[i]);
        }
        std::ranges::sort(hits, std::greater());
        Extent extent;
        double measure = 0.0;
        for (int winding = 0, i = 0; i < std::ssize(hits); ++i) {
            const auto [outer, facet] = hits[i];
            const double inner = i + 1 < std::ssize(hits) ? hits[i + 1].first : 0.0;
            winding += facet->sign;
            if (winding == 0 || outer - inner < 1e-7 * outer) continue;
            if (measure == 0.0) extent = {0.0, outer, facet->inverse.colwise().sum()};
            measure += std::pow(outer, 4) - std::pow(inner, 4);
        }
        extent.radius = std::pow(measure, 0.25);
        return extent;
    }

private:
    struct Cone {
        Mat4 inverse;  ///< its rows are the walls
        int sign;
    };

    std::vector<Cone> facets_;
    Eigen::Matrix<float, Eigen::Dynamic, 16> walls_;  ///< the same, for a quick first look
};

struct StarMeasures {
    explicit StarMeasures(const StarRays& rays) {
        std::vector<Vec4> directions = samples_in({-Vec4::Ones(), Vec4::Ones()}, 50'000);
        std::erase_if(directions, [](const Vec4& x) { return x.norm() > 1.0; });
        const double share = 1.0 / static_cast<double>(directions.size());
        const double ball = std::numbers::pi * std::numbers::pi / 2.0;
        for (const Vec4& direction : directions) {
            const StarRays::Extent extent = rays.along(direction);
            volume += share * ball * std::pow(extent.radius, 4);
            filled_volume += share * ball * std::pow(extent.outermost, 4);
            empty_share += extent.radius == 0.0 ? share : 0.0;
        }
    }

    double volume = 0.0;
    double filled_volume = 0.0;  ///< with all that is under its overhangs
    double empty_share = 0.0;    ///< of all directions
};

/// Facets cut corners off the ridges that are finer than they are. The valleys rise to make up for
/// that, and the tips stay.
void inflate_to(double volume, SurfaceMesh& shell) {
    const Eigen::ArrayXd radii = shell.vertices.colwise().norm();
    const Eigen::ArrayXd room = radii.maxCoeff() / radii - 1.0;
    for (int round = 0; round < 3; ++round) {
        double now = 0.0;
        double rate = 0.0;
        const Eigen::ArrayXd lengths = shell.vertices.colwise().norm();
        const Eigen::ArrayXd gains = room * radii / lengths;
        for (const Tetrahedron& facet : shell.elements) {
            const double cone =
                area_normal(shell.vertices, facet).dot(shell.vertices.col(facet[0])) / 4.0;
            now += cone;
            rate += cone * gains(facet).sum();
        }
        if (now < volume)
            shell.vertices.array().rowwise() *= (1.0 + (volume - now) / rate * gains).transpose();
    }
}

/// Tetrahedra on the unit sphere, with these directions among their vertices.
SurfaceMesh sphere_through(const std::vector<Vec4>& directions) {
    std::vector<Vec4> points{Vec4::Zero()};
    for (const Vec4& direction : directions) {
        const Vec4 unit = direction.normalized();
        if (std::ranges::none_of(
                points, [&](const Vec4& other) { return (other - unit).squaredNorm() < 0.003; }))
            points.push_back(unit);
    }
    const SolidMesh ball = delaunay<5>(to_points(points));
    SurfaceMesh sphere{ball.vertices};
    for (const Pentachoron& cone : ball.elements) {
        if (const int apex = corner_of(cone, 0); apex >= 0)
            sphere.elements.push_back(facet(cone, apex));
    }
    drop_unused_vertices(sphere);
    return sphere;
}

/// Splits the edges that stray furthest from the true surface, each at the crease that it crosses.
class StarRefiner {
public:
    StarRefiner(SurfaceMesh surface, const StarRays& rays, double least_radius)
        : mesh_(std::move(surface)), rays_(rays), least_radius_(least_radius) {}

    SurfaceMesh refined() && {
        for (int judged = 0; mesh_.element_count() < kStarCones;) {
            Listener::tell_stage("Finding its creases", 1.0 * mesh_.element_count() / kStarCones);
            judge_edges_from(std::exchange(judged, mesh_.vertex_count()));
            if (splits_.empty()) break;
            for (int left = mesh_.vertex_count() / 16; left > 0 && !splits_.empty();
                 --left, splits_.pop()) {
                const Split& split = splits_.top();
                const int middle = mesh_.split(split.a, split.b);
                mesh_.x.col(middle) = split.point;
            }
        }
        return std::move(mesh_).finish();
    }

private:
    struct Split {
        bool operator<(const Split& other) const { return gain < other.gain; }

        int a;
        int b;
        double gain = 0.0;
        Vec4 point = Vec4::Zero();
    };

    void judge_edges_from(int first) {
        std::vector<Split> edges;
        for (int b = first; b < mesh_.vertex_count(); ++b) {
            for (const int a : mesh_.older_neighbours(b)) edges.push_back({a, b});
        }
        parallel_for(edges.size(), [&](std::size_t i) { judge(edges[i]); });
        for (const Split& edge : edges) {
            if (edge.gain > 0.0) splits_.push(edge);
        }
    }

    void judge(Split& split) const {
        const Vec4 from = mesh_.x.col(split.a);
        const Vec4 way = mesh_.x.col(split.b) - from;
        const Vec4 change =
            rays_.along(from + 0.1 * way).plane - rays_.along(from + 0.9 * way).plane;
        const double crease = -change.dot(from) / change.dot(way);
        const Vec4 chord = from + (crease > 0.1 && crease < 0.9 ? crease : 0.5) * way;
        const double radius = std::max(least_radius_, rays_.along(chord).radius);
        const double gap = std::abs(radius - chord.norm());
        split.point = radius * chord.normalized();
        if (gap > 1e-4 * radius) split.gain = gap * std::pow(way.squaredNorm(), 2);
    }

    EdgeSplitter<4> mesh_;
    const StarRays& rays_;
    double least_radius_;
    std::priority_queue<Split> splits_;
};

}  // namespace

std::optional<SolidMesh> fill_star(const SurfaceMesh& surface) {
    if (surface.element_count() > kMostStarFacets) return std::nullopt;
    const Vec4 centre = surface.vertices.rowwise().mean();
    const Points arms = surface.vertices.colwise() - centre;
    const StarRays rays({arms, surface.elements});

    std::vector<Vec4> directions;
    std::ranges::copy_if(arms.colwise(), std::back_inserter(directions), [&](const Vec4& arm) {
        return arm.norm() > 0.0 && std::abs(rays.along(arm).outermost / arm.norm() - 1.0) < 1e-3;
    });
    std::ranges::sort(directions, {}, [](const Vec4& arm) { return -arm.norm(); });
    std::ranges::copy_if(samples_in({-Vec4::Ones(), Vec4::Ones()}), std::back_inserter(directions),
                         [](const Vec4& x) { return x.norm() > 0.8 && x.norm() < 0.9; });

    const StarMeasures measures(rays);
    if (measures.filled_volume >= kMostOverhang * measures.volume ||
        measures.empty_share > kMostEmpty)
        return std::nullopt;
    const double least_radius = 0.2 * std::pow(measures.volume, 0.25);
    SurfaceMesh shell = sphere_through(directions);
    for (auto x : shell.vertices.colwise()) x *= std::max(least_radius, rays.along(x).radius);
    shell = StarRefiner(std::move(shell), rays, least_radius).refined();
    inflate_to(measures.volume, shell);

    SolidMesh solid{Points(4, shell.vertex_count() + 1)};
    solid.vertices << shell.vertices.colwise() + centre, centre;
    for (const auto [a, b, c, d] : shell.elements)
        solid.elements.push_back({shell.vertex_count(), a, b, c, d});
    return solid;
}

}  // namespace choron
