#include "bodies/inertia.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "math/decompositions.h"
#include "math/rotation.h"

namespace choron {
namespace {

/// Tumbling is cut into parts that turn by no more than this many radians.
constexpr double kLargestTurn = 0.25;
constexpr int kMostTurns = 64;

/// The mean of r r^T over a simplex with these corners.
template <class Corners>
Mat4 mean_square(const Corners& corners) {
    const auto count = static_cast<double>(corners.cols());
    const Vec4 sum = corners.rowwise().sum();
    return (corners.lazyProduct(corners.transpose()) + sum * sum.transpose()) /
           (count * (count + 1.0));
}

/// The same over an element's cell. One that has been cut is taken for a smaller copy of it,
/// whose squared lengths go as share^(2 / d). A solid has d = 4, and a sheet 3.
Mat4 mean_square(const Solid& solid, int e, const Vec4& centre) {
    const CellFraction& fraction = solid.fraction(e);
    const Vec4 own_centre = solid.mesh.vertices(Eigen::all, solid.mesh.elements[e]) *
                            fraction.corners / fraction.share();
    Points corners = solid.mesh.vertices(Eigen::all, solid.corners(e));
    corners.colwise() -= Vec4(corners.rowwise().mean());
    const Vec4 arm = own_centre - centre;
    const double share = fraction.share();
    const double squared_scale = solid.is_sheet() ? std::cbrt(share * share) : std::sqrt(share);
    return squared_scale * mean_square(corners) + arm * arm.transpose();
}

// A solid is the signed sum of the cones from its centre over its surface, whatever cuts have done
// to it. Regions, and sheets, are added element by element.
Mat4 second_moment_of(const Solid& solid, const std::vector<Material>& materials,
                      const Vec4& centre) {
    const double usual = solid.is_sheet() ? 0.0 : materials.front().density;
    const SurfaceMesh& surface = solid.skin->rest;
    Mat4 sum = Mat4::Zero();
    Eigen::Matrix<double, 4, 5> cone = Eigen::Matrix<double, 4, 5>::Zero();
    for (const Tetrahedron& base : surface.elements) {
        for (int i = 0; i < 4; ++i) cone.col(i) = surface.vertices.col(base[i]) - centre;
        sum +=
            usual * area_normal(surface.vertices, base).dot(cone.col(0)) / 4.0 * mean_square(cone);
    }
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const double more = materials[solid.tags[e].material].density - usual;
        if (more != 0.0 && solid.volume_of(e) > 0.0)
            sum += more * solid.volume_of(e) * mean_square(solid, e, centre);
    }
    return sum;
}

}  // namespace

Inertia::Inertia(const Solid& solid, const std::vector<Material>& materials) {
    const Eigen::VectorXd masses = lumped_masses(solid, materials);
    mass_ = masses.sum();
    centre_ = solid.mesh.vertices.lazyProduct(masses) / mass_;
    second_moment_ = positive_part(second_moment_of(solid.finest(), materials, centre_));
    mobility_ = rigid_mobility(mass_, second_moment_).bottomRightCorner<6, 6>();
}

std::pair<Mat6, Mat6> Inertia::tensors(const Mat4& rotation) const {
    Mat6 turning;  // what the rotation does to bivectors
    for (int plane = 0; plane < 6; ++plane)
        turning.col(plane) =
            wedge(rotation.col(kPlaneAxes[plane][0]), rotation.col(kPlaneAxes[plane][1]));
    const Mat6 half = turning.lazyProduct(mobility_);
    return {inertia_tensor(second_moment(rotation)), half.lazyProduct(turning.transpose())};
}

Bivector Inertia::angular_momentum(const RigidPose& pose) const {
    return wedge(Mat4(spin_matrix(pose.spin) * second_moment(pose.rotation)));
}

Bivector Inertia::spin(const Mat4& rotation, const Bivector& angular_momentum) const {
    return turned(rotation, mobility_ * turned(rotation.transpose(), angular_momentum));
}

// It turns steadily, with the mean of its own spins before and after. The energy changes by that
// spin times the change of its own angular momentum, which a turn with that spin leaves at zero.
RigidPose Inertia::drifted(RigidPose pose, double time) const {
    pose.position += time * pose.velocity;
    const double angle = time * pose.spin.norm();
    if (!(angle > 0.0)) return pose;
    const int parts =
        static_cast<int>(std::min<double>(kMostTurns, std::ceil(angle / kLargestTurn)));
    Bivector momentum =
        wedge(Mat4(spin_matrix(turned(pose.rotation.transpose(), pose.spin)) * second_moment_));
    for (int part = 0; part < parts; ++part) {
        const Bivector before = momentum;
        Mat4 turn;
        for (int i = 0; i < 30; ++i) {
            turn = exp_rotation(time / parts * mobility_ * (before + momentum) / 2.0);
            const Bivector last = std::exchange(momentum, turned(turn.transpose(), before));
            if (momentum.isApprox(last, 1e-14)) break;
        }
        pose.rotation *= turn;
    }
    pose.rotation = orthonormalised(pose.rotation);
    pose.spin = turned(pose.rotation, mobility_ * momentum);
    return pose;
}

}  // namespace choron
