#include "dynamics/elasticity/viscosity.h"

#include <algorithm>

#include "bodies/rigid_motion.h"
#include "linalg/point_sums.h"
#include "math/decompositions.h"

namespace choron {

Viscosity::Viscosity(double b, const Points& start, const Eigen::VectorXd& masses, double energy,
                     const Points& gradient)
    : share_(b / (1.0 + b)), masses_(masses), hold_(share_ * gradient), start_energy_(energy) {
    const Points arms = start.colwise() - RigidModes(start, masses).centre();
    moment_arms_ = arms * masses.asDiagonal();
    start_work_ = dot(hold_, arms);
}

void Viscosity::apply(const Points& x, double& energy, Points& gradient) const {
    const RigidModes now(x, masses_);
    const Mat4 turn = nearest_rotation(now.moments(moment_arms_).products.transpose());
    const Mat4 virial = turn * now.moments(hold_).products;
    const double work = virial.trace() - start_work_;
    const double loss = share_ * (energy - start_energy_) - work;
    const double rounding = 1e-4 * share_ * start_energy_;
    energy = (1.0 - share_) * energy + std::max(loss, -rounding);
    if (loss < -rounding) {
        gradient *= 1.0 - share_;
    } else {
        Points forces =
            points_from(x.cols(), [&](Eigen::Index i) -> Vec4 { return turn * hold_.col(i); });
        now.balance(forces);
        gradient -= forces;
    }
}

}  // namespace choron
