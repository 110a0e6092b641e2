#pragma once

#include <Eigen/LU>
#include <cmath>

namespace choron::test {

/// What one step of SDIRK2 does to y' = A y, where Z = h A: its stability function,
/// (1 + (1 - 2 gamma) Z) / (1 - gamma Z)^2.
inline Eigen::MatrixXd sdirk_step(const Eigen::MatrixXd& Z) {
    const double gamma = 1.0 - std::sqrt(0.5);
    const Eigen::MatrixXd one = Eigen::MatrixXd::Identity(Z.rows(), Z.cols());
    const Eigen::MatrixXd stage = (one - gamma * Z).inverse();
    return stage * stage * (one + (1.0 - 2.0 * gamma) * Z);
}

}  // namespace choron::test
