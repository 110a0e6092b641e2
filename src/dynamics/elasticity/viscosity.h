#pragma once

#include "math/types.h"

namespace choron {

/// Rayleigh's stiffness damping, beta K v, with no K. Over a step K v is the change of the elastic
/// gradient over h. So with b = beta / h, the piece acts as one that is 1 + b times as stiff, and
/// is held in the shape that it had by b times the gradient that it had.
///
/// That lagged gradient is co-rotated, and has no net force or torque, so it leaves rigid motion
/// alone. Where the energy curves downwards, as in a buckle, K would drive the motion on, and so
/// there is no damping.
class Viscosity {
public:
    /// It refers to the masses. `energy` and `gradient` are the stiffened
    /// piece's.
    Viscosity(double b, const Points& start, const Eigen::VectorXd& masses, double energy,
              Points gradient);

    /// Turns the stiffened piece's energy and gradient at x into the damped piece's.
    void apply(const Points& x, double& energy, Points& gradient) const;

private:
    double share_;  ///< of the stiffened piece's energy that stands for damping
    const Eigen::VectorXd& masses_;
    Points moment_arms_;      ///< at the start, times the masses
    Points lagged_gradient_;  ///< before its share is taken
    double start_energy_;
    double start_work_;  ///< of that gradient, over the arms
};

}  // namespace choron
