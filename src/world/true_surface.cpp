#include "world/true_surface.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "geometry/nearest_point.h"

namespace choron {

TrueSurface::TrueSurface(const Piece& piece)
    : piece_(piece),
      solid_(*piece.solid),
      points_(solid_.surface.points.at(piece.positions())),
      box_(Box::around(points_)) {
    if (!piece.pose || !solid_.ball) return;
    const Vec4 centre = piece.pose->at(solid_.ball->centre);
    ball_ = {centre, solid_.ball->radius};
    box_ = Box{centre, centre}.grown(solid_.ball->radius);
}

const BoxTree& TrueSurface::tree() {
    if (!tree_) tree_ = BoxTree::over(points_, tetrahedra());
    return *tree_;
}

const std::vector<Simplex<2>>& TrueSurface::edges() {
    if (!edges_.empty()) return edges_;
    std::vector<std::vector<int>> later(points_.cols());
    for (const Tetrahedron& corners : tetrahedra()) {
        for (const int a : corners) {
            for (const int b : corners) {
                if (a >= b || std::ranges::count(later[a], b) > 0) continue;
                later[a].push_back(b);
                edges_.push_back({a, b});
            }
        }
    }
    return edges_;
}

// They face the ways that most of its area does, so for a polytope they are its facets.
const std::vector<Hyperplane>& TrueSurface::bounds() {
    constexpr std::size_t kMostBounds = 24;
    if (!bounds_.empty()) return bounds_;
    std::map<std::array<long, 4>, Vec4> by_direction;
    for (const Tetrahedron& corners : tetrahedra()) {
        const Vec4 normal = area_normal(points_, corners);
        std::array<long, 4> key{};
        std::ranges::transform(Vec4(7.3 * normal.normalized()), key.begin(),
                               [](double x) { return std::lround(x); });
        by_direction.try_emplace(key, Vec4::Zero()).first->second += normal;
    }
    std::vector<Vec4> normals;
    for (const auto& [key, normal] : by_direction) {
        if (normal.squaredNorm() > 0.0) normals.push_back(normal);
    }
    std::ranges::sort(normals, std::greater(),
                      [](const Vec4& normal) { return normal.squaredNorm(); });
    normals.resize(std::min(normals.size(), kMostBounds));
    for (int axis = 0; axis < 4; ++axis)
        normals.insert(normals.end(), {Vec4::Unit(axis), -Vec4::Unit(axis)});
    for (const Vec4& normal : normals) {
        const Vec4 unit = normal.normalized();
        bounds_.push_back({unit, (unit.transpose() * points_).maxCoeff()});
    }
    return bounds_;
}

bool TrueSurface::is_within(const Vec4& point, double distance) {
    return tree().any_within(point, distance, [&](int t) {
        return distance_to(points_, tetrahedra()[t], point) <= distance;
    });
}

double TrueSurface::distance(const Vec4& point, const std::function<bool(int)>& counts) {
    double nearest = std::numeric_limits<double>::infinity();
    const double furthest = box_.distance(point) + box_.size().norm();
    for (double radius = furthest / 4096.0; nearest > radius && radius < furthest;) {
        radius = std::min(4.0 * radius, nearest);
        tree().for_each_meeting(Box{point, point}.grown(radius), [&](int t) {
            const Tetrahedron& corners = tetrahedra()[t];
            Box own;
            for (const int corner : corners) own.add(points_.col(corner));
            if (own.distance(point) < nearest && counts(t))
                nearest = std::min(nearest, distance_to(points_, corners, point));
        });
    }
    return nearest;
}

// It counts the crossings of a ray along an axis, the shortest way out of the box. The ray is set a
// little aside, so that it misses the seams of a grid.
int TrueSurface::winding(const Vec4& point) {
    const Vec4 from = point + 1e-8 * solid_.contact_scale * Vec4(0.17, 0.37, 0.61, 0.89);
    if (box_.distance(from) > 0.0) return 0;
    int axis = 0;
    (box_.max - from).cwiseMin(from - box_.min).minCoeff(&axis);
    const bool goes_up = from[axis] > box_.centre()[axis];
    Box ray{from, from};
    (goes_up ? ray.max : ray.min)[axis] = (goes_up ? box_.max : box_.min)[axis];
    int sum = 0;
    tree().for_each_meeting(ray, [&](int t) {
        const Tetrahedron& corners = tetrahedra()[t];
        Mat4 frame;
        frame << edge_matrix(points_, corners), (goes_up ? -1.0 : 1.0) * Vec4::Unit(axis);
        const Vec4 along = frame.inverse() * (from - points_.col(corners[0]));
        if (along.allFinite() && along.minCoeff() >= 0.0 && along.head<3>().sum() < 1.0)
            sum += area_normal(points_, corners).dot(frame.col(3)) < 0.0 ? 1 : -1;
    });
    return sum;
}

double TrueSurface::signed_distance(const Vec4& point) {
    if (ball_) return (point - ball_->centre).norm() - ball_->radius;
    const double nearest = distance(point, [](int) { return true; });
    return !is_sheet() && winding(point) > 0 ? -nearest : nearest;
}

double TrueSurface::depth(const Vec4& point, double least) {
    if (ball_) return std::max(least, -signed_distance(point));
    if (is_sheet() || winding(point) <= 0 || is_within(point, least)) return least;
    return std::max(least, distance(point, [](int) { return true; }));
}

// A point is buried if the surface winds twice round the matter just behind it. Its way out is
// through a part that faces it, and is not crushed. At the end of a gash it is on one already, and
// may be sent to a far one. So the overlap must also be thick half way there.
double TrueSurface::depth_in_itself(double least) {
    if (is_sheet() || piece_.pose) return least;
    Points normals = Points::Zero(4, points_.cols());
    for (const Tetrahedron& corners : tetrahedra()) {
        const Vec4 normal = area_normal(points_, corners);
        for (const int point : corners) normals.col(point) += normal;
    }
    for (int i = 0; i < points_.cols(); ++i) {
        const Vec4 point = points_.col(i);
        const Vec4 outward = normals.col(i).normalized();
        if (winding(point - 1e-4 * solid_.contact_scale * outward) <= 1) continue;
        double exit = distance(point, [&](int t) {
            const Tetrahedron& corners = tetrahedra()[t];
            const Vec4 normal = area_normal(points_, corners).normalized();
            const double cosine = normal.dot(outward);
            const double highest = (cosine < -0.9 ? 1e-9 : -1e-9) * solid_.contact_scale;
            const int e = solid_.surface.sources[t].element;
            return cosine < 0.2 && normal.dot(point - points_.col(corners[0])) < highest &&
                   (solid_.detail || solid_.volume_of(e, piece_.x()) >= 0.05 * solid_.volume_of(e));
        });
        if (!std::isfinite(exit)) continue;
        const auto is_that_thick = [&] {
            const Vec4 middle = point - 0.5 * exit * outward;
            return winding(middle) > 1 && distance(middle, [](int) { return true; }) > exit / 8.0;
        };
        while (exit > least && !is_that_thick()) exit /= 2.0;
        least = std::max(least, exit);
    }
    return least;
}

}  // namespace choron
