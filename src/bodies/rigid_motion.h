#pragma once

#include "linalg/point_sums.h"
#include "math/bivector.h"
#include "math/frame.h"

namespace choron {

/// A 4D body has ten ways to move rigidly: along four axes, then in six planes. A Vec10 is a
/// velocity and spin, a momentum and angular momentum, or a force and torque.
using Vec10 = Eigen::Matrix<double, 10, 1>;
using Mat10 = Eigen::Matrix<double, 10, 10>;

/// J, where J q is how the point at `arm` from the centre moves under the small rigid motion q.
Eigen::Matrix<double, 4, 10> rigid_jacobian(const Vec4& arm);

/// J^T f: the force and torque of f acting there.
inline Vec10 wrench(const Vec4& arm, const Vec4& force) {
    return (Vec10() << force, wedge(arm, force)).finished();
}

/// The inverse of the rigid mass matrix, given the mass and its second moment about the centre.
/// A body that has been crushed flat has no inertia in some planes, and is given a little.
Mat10 rigid_mobility(double mass, const Mat4& second_moment);

/// Where a rigid motion is fitted to a piece, a pinned vertex counts as so many of the whole piece.
inline constexpr double kPinMassRatio = 1e6;

/// Point masses seen as one rigid body. It refers to the positions and masses that it is given.
class RigidModes {
public:
    RigidModes(const Points& x, const Eigen::VectorXd& masses);

    double mass() const { return whole_.mass; }
    const Vec4& centre() const { return whole_.centre; }
    const Mat4& second_moment() const { return whole_.second; }

    /// The sum of vectors on the vertices, and the sum of their products f r^T with their arms.
    struct Moments {
        Vec4 sum;
        Mat4 products;

        /// The total force and torque, or momentum and angular momentum.
        Vec10 resultant() const { return (Vec10() << sum, wedge(products)).finished(); }
    };
    Moments moments(const Points& vectors) const;

    /// The same for the vectors times the masses.
    Moments mass_weighted_moments(const Points& vectors) const;
    Vec10 momentum(const Points& v) const { return mass_weighted_moments(v).resultant(); }

    /// The velocities of the rigid motion that has this momentum.
    Points velocities(const Vec10& momentum) const;

    /// Takes from some forces the part that would only accelerate the body as a whole.
    void balance(Points& forces) const { add_momentum(forces, -moments(forces).resultant()); }

    /// Adds to some momenta those of the rigid motion that has this total.
    void add_momentum(Points& momenta, const Vec10& total) const;

private:
    const Points& x_;
    const Eigen::VectorXd& masses_;
    MassMoments whole_;
};

/// The rotation about their centres of mass that takes one set of positions nearest to another
/// (Kabsch): `nearest_rotation` of the sum of m_i to_i (from_i - centre)^T.
Mat4 best_turn(const Points& from, const Points& to, const Eigen::VectorXd& masses);

/// How a piece answers as a whole when it is pulled towards `target` by its inertia, M / h^2, and
/// by other forces. Elastic forces cancel over a piece, so they play no part.
struct RigidResponse {
    RigidResponse() = default;
    RigidResponse(const RigidModes& modes, const RigidModes::Moments& pull, double time_step);

    /// The motion about the centre that a linear answer, such as compliance times load, stands for.
    Frame motion(const Vec10& q) const;

    Vec4 centre;
    Vec10 load;
    double mass = 0.0;   ///< over h^2
    Mat4 second_moment;  ///< over h^2, with the pull's share of the stiffness
    Mat10 compliance;    ///< the motion that a unit of load makes
};

}  // namespace choron
