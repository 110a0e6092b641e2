#include "dynamics/elasticity/viscosity.h"

#include <algorithm>
#include <utility>

#include "bodies/rigid_motion.h"
#include "linalg/point_sums.h"
#include "math/decompositions.h"

namespace choron {

Viscosity::Viscosity(double b, const Points& start, const Eigen::VectorXd& masses, double energy,
                     Points gradient)
    : share_(b / (1.0 + b)),
      masses_(masses),
      lagged_gradient_(std::move(gradient)),
      start_energy_(energy) {
    const RigidModes modes(start, masses);
    moment_arms_ = points_from(start.cols(), [&](Eigen::Index i) -> Vec4 {
        return masses[i] * (start.col(i) - modes.centre());
    });
    start_work_ = share_ * modes.moments(lagged_gradient_).products.trace();
}

void Viscosity::apply(const Points& x, double& energy, Points& gradient) const {
    const RigidModes now(x, masses_);
    const Mat4 turn = nearest_rotation(now.moments(moment_arms_).products.transpose());
    const auto [sum, products] = now.moments(lagged_gradient_);
    const RigidModes::Moments held{share_ * turn * sum, share_ * turn * products};
    const double work = held.products.trace() - start_work_;
    const double loss = share_ * (energy - start_energy_) - work;
    const double rounding = 1e-4 * share_ * start_energy_;
    energy = (1.0 - share_) * energy + std::max(loss, -rounding);
    if (loss < -rounding) {
        gradient *= 1.0 - share_;
    } else {
        transform_points(gradient, 1.0, -share_ * turn, lagged_gradient_, Vec4::Zero());
        now.add_momentum(gradient, held.resultant());
    }
}

}  // namespace choron
