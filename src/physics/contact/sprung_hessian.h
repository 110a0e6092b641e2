#pragma once

#include <span>

#include "physics/contact/sprung_bodies.h"

namespace choron {

/// A rigid motion, or a load, for each body.
using Motions = Eigen::Matrix<double, 10, Eigen::Dynamic>;

Motions each_times(std::span<const Mat10> blocks, const Motions& motions);

/// Of a positive definite matrix, which needs no pivoting.
Mat10 inverse_of(Mat10 A);

/// A spring that pushes or grips now.
struct TautSpring {
    const MountedSpring* spring;
    Spring::Reaction reaction;
};

/// The motions that a load gives to bodies with these inertias, were the springs linear.
Motions solve_linearised(std::vector<Mat10> inertias, std::span<const TautSpring> springs,
                         Motions load);

}  // namespace choron
