#include "bodies/rigid_motion.h"

#include <cmath>
#include <limits>
#include <utility>

#include "math/decompositions.h"
#include "math/rotation.h"

namespace choron {
namespace {

/// By Gauss-Jordan elimination, which needs no pivoting here. Eigen's takes ten times as long.
Mat6 definite_inverse(Mat6 A) {
    for (int k = 0; k < 6; ++k) {
        const double scale = 1.0 / A(k, k);
        Bivector column = -scale * A.col(k);
        column[k] = scale;
        for (int j = 0; j < 6; ++j) A.col(j) += std::exchange(A(k, j), 0.0) * column;
        A.col(k) = column;
    }
    return A;
}

}  // namespace

Eigen::Matrix<double, 4, 10> rigid_jacobian(const Vec4& arm) {
    Eigen::Matrix<double, 4, 10> J = Eigen::Matrix<double, 4, 10>::Identity();
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        J(j, 4 + plane) = arm[i];
        J(i, 4 + plane) = -arm[j];
    }
    return J;
}

Mat10 rigid_mobility(double mass, const Mat4& second_moment) {
    Mat10 mobility = Mat10::Zero();
    mobility.diagonal().head<4>().setConstant(1.0 / mass);
    if (const double trace = second_moment.trace(); trace > std::numeric_limits<double>::min()) {
        mobility.bottomRightCorner<6, 6>() =
            definite_inverse(inertia_tensor(second_moment) + 1e-13 * trace * Mat6::Identity());
    }
    return mobility;
}

RigidModes::RigidModes(const Points& x, const Eigen::VectorXd& masses)
    : x_(x), masses_(masses), whole_(mass_moments(x, masses)) {}

RigidModes::Moments RigidModes::moments(const Points& vectors) const {
    Moments result;
    sum_with_arms(vectors, x_, centre(), result.sum, result.products);
    return result;
}

RigidModes::Moments RigidModes::mass_weighted_moments(const Points& vectors) const {
    return moments(points_from(
        x_.cols(), [&](Eigen::Index i) -> Vec4 { return masses_[i] * vectors.col(i); }));
}

Points RigidModes::velocities(const Vec10& momentum) const {
    const Vec10 motion = rigid_mobility(mass(), second_moment()) * momentum;
    const Mat4 W = spin_matrix(motion.tail<6>());
    return points_from(x_.cols(), [&](Eigen::Index i) -> Vec4 {
        return motion.head<4>() + W * (x_.col(i) - centre());
    });
}

void RigidModes::add_momentum(Points& momenta, const Vec10& total) const {
    const Vec10 motion = rigid_mobility(mass(), second_moment()) * total;
    const Mat4 W = spin_matrix(motion.tail<6>());
    add_weighted_motion(momenta, motion.head<4>() - W * centre(), W, x_, masses_);
}

Mat4 best_turn(const Points& from, const Points& to, const Eigen::VectorXd& masses) {
    return nearest_rotation(RigidModes(from, masses).mass_weighted_moments(to).products);
}

// Forces that pull outwards resist turning, as a pendulum's weight does, and the step would
// overshoot without their share of the stiffness. Those that push inwards help it, and are left
// out so that the compliance stays positive.
RigidResponse::RigidResponse(const RigidModes& modes, const RigidModes::Moments& pull,
                             double time_step)
    : centre(modes.centre()), load(pull.resultant()) {
    const double h2 = time_step * time_step;
    const Mat4 tension = positive_part((pull.products + pull.products.transpose()) / 2.0);
    mass = modes.mass() / h2;
    second_moment = modes.second_moment() / h2 + tension;
    compliance = rigid_mobility(mass, second_moment);
}

Frame RigidResponse::motion(const Vec10& q) const {
    // In one plane the best turn is the arctangent of the linear answer.
    const Bivector turn = q.tail<6>().normalized() * std::atan(q.tail<6>().norm());
    return Frame::about(centre, exp_rotation(turn), q.head<4>());
}

}  // namespace choron
