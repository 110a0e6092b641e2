#pragma once

#include <Eigen/Core>

#include "materials/material.h"

namespace choron {

/// A material as the numbers that a fit looks for. They have no limits, and a change of 1 is large.
/// The first is log young, and the second, but for ARAP, log(1/3 - poisson).
class Unknowns {
public:
    /// What is not fitted stays as it is in this.
    explicit Unknowns(Material material);

    Eigen::Index size() const { return 2 - (base_.model == Model::kArap ? 1 : 0) + own_; }

    /// With the model's own parameters as they usually are, which is at zero.
    Eigen::VectorXd guess(double young, double poisson) const;

    Material material(const Eigen::VectorXd& p) const;

    /// R, where |R p|^2 is how unlikely p is before any data is seen, in standard deviations
    /// squared. It settles what the pokes leave open, and keeps a spline smooth.
    Eigen::MatrixXd prior() const;

private:
    Material base_;
    Eigen::Index own_;  ///< how many the model has beyond its moduli
};

}  // namespace choron
