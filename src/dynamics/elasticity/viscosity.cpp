#include "dynamics/elasticity/viscosity.h"

#include <algorithm>

#include "bodies/rigid_motion.h"
#include "math/decompositions.h"

namespace choron {

Viscosity::Viscosity(double b, const Points& start, const Eigen::VectorXd& masses, double energy,
                     const Points& gradient)
    : share_(b / (1.0 + b)),
      start_(start),
      masses_(masses),
      start_energy_(energy),
      hold_(share_ * gradient) {}

void Viscosity::apply(const Points& x, double& energy, Points& gradient) const {
    const RigidModes before(start_, masses_);
    const RigidModes now(x, masses_);
    const Points arms = x.colwise() - now.centre();
    const Mat4 turn = nearest_rotation(before.moments(arms * masses_.asDiagonal()).products);

    Points forces = turn.lazyProduct(hold_);
    const double work = dot(forces, arms) - dot(hold_, start_.colwise() - before.centre());
    const double loss = share_ * (energy - start_energy_) - work;
    const double rounding = 1e-4 * share_ * start_energy_;
    energy = (1.0 - share_) * energy + std::max(loss, -rounding);
    if (loss < -rounding) {
        gradient *= 1.0 - share_;
    } else {
        now.balance(forces);
        gradient -= forces;
    }
}

}  // namespace choron
