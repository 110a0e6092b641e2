#include "meshing/generalised_winding.h"

#include <cmath>
#include <numbers>

#include "base/indices.h"
#include "math/box.h"

namespace choron {
namespace {

/// In radii of what a dipole stands for.
constexpr double kFarEnough = 2.0;

double dipole_angle(const Vec4& arm, const Vec4& area_normal) {
    const double square = arm.squaredNorm() + 1e-300;
    return arm.dot(area_normal) / (square * std::sqrt(square));
}

/// Of a triangle whose corners are here from the eye (Van Oosterom and Strackee 1983).
double solid_angle(const Eigen::Matrix<double, 4, 3>& corners, const Vec4& area_normal) {
    const Eigen::Matrix3d dots = corners.transpose() * corners;
    const Vec3 lengths = dots.diagonal().cwiseSqrt();
    return 2.0 * std::atan2(2.0 * corners.col(0).dot(area_normal),
                            lengths.prod() + dots(0, 1) * lengths[2] + dots(1, 2) * lengths[0] +
                                dots(0, 2) * lengths[1]);
}

}  // namespace

GeneralisedWinding::GeneralisedWinding(TriMesh surface) : surface_(std::move(surface)) {
    std::vector<int> all = indices(surface_.elements.size());
    add(all);
}

void GeneralisedWinding::add(std::span<int> elements) {
    const Points& x = surface_.vertices;
    Dipole dipole{Vec4::Zero(), Vec4::Zero(), 0.0};
    double area = 0.0;
    Box box;
    for (const int e : elements) {
        const Vec4 normal = area_normal(x, surface_.elements[e]);
        dipole.area_normal += normal;
        dipole.centre += normal.norm() * centroid(x, surface_.elements[e]);
        area += normal.norm();
        box.add(x(Eigen::all, surface_.elements[e]));
    }
    dipole.centre = area > 0.0 ? Vec4(dipole.centre / area) : box.centre();
    for (const int e : elements) {
        for (const int vertex : surface_.elements[e])
            dipole.radius = std::max(dipole.radius, (x.col(vertex) - dipole.centre).norm());
    }
    const std::size_t own = nodes_.size();
    nodes_.push_back({dipole, 0, elements[0]});
    if (elements.size() == 1) return;

    int axis = 0;
    box.size().maxCoeff(&axis);
    const std::size_t half = elements.size() / 2;
    std::ranges::nth_element(elements, elements.begin() + half, {},
                             [&](int e) { return x(axis, surface_.elements[e]).sum(); });
    add(elements.first(half));
    nodes_[own].second_child = static_cast<int>(nodes_.size());
    add(elements.subspan(half));
}

double GeneralisedWinding::angle_of(int node, const Vec4& point) const {
    const auto& [dipole, second_child, element] = nodes_[node];
    const Vec4 arm = dipole.centre - point;
    if (arm.squaredNorm() > kFarEnough * kFarEnough * dipole.radius * dipole.radius)
        return dipole_angle(arm, dipole.area_normal);
    if (second_child > 0) return angle_of(node + 1, point) + angle_of(second_child, point);
    const Eigen::Matrix<double, 4, 3> corners =
        surface_.vertices(Eigen::all, surface_.elements[element]).colwise() - point;
    return solid_angle(corners, dipole.area_normal);
}

double GeneralisedWinding::at(const Vec4& point) const {
    return angle_of(0, point) / (4.0 * std::numbers::pi);
}

}  // namespace choron
