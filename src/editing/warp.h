#pragma once

#include "editing/modes.h"

namespace choron {

/// What large displacements along the elastic modes lack: a linear turn makes a body swell.
///
/// A displacement's gradient is a turn W and a strain S, which are linear in the modes' coordinates
/// z. The warped shape is the one whose gradient is nearest to exp(W) (I + S): rotation-strain
/// coordinates. The difference is of second order and smooth, so it is taken in a few patches of
/// elements and blended. One point then costs the same in a mesh of any size.
class Warp {
public:
    explicit Warp(const Modes& modes);

    /// What to add to U z, at each vertex. z has the elastic modes only.
    Points correction(const Eigen::VectorXd& z) const;

    /// A weighted sum of the corrections at some vertices.
    using Stencil = Eigen::Matrix4Xd;
    void add_to(Stencil& stencil, int vertex, const Mat4& weight) const;

    /// Its value. Its derivative by z, to first order in each turn, is added to `jacobian`.
    Vec4 evaluate(const Stencil& stencil, const Eigen::VectorXd& z,
                  Eigen::Matrix4Xd* jacobian = nullptr) const;

    /// The largest of any patch: in radians, and as a part of its length.
    double turn(const Eigen::VectorXd& z) const;
    double strain(const Eigen::VectorXd& z) const;

private:
    /// The patches' gradients, side by side.
    Eigen::Matrix4Xd gradients_at(const Eigen::VectorXd& z) const;

    Eigen::MatrixXd gradients_;  ///< sixteen rows for each patch, and a column for each mode
    Eigen::MatrixXd spread_;     ///< four rows for each patch, and a column for each vertex
};

}  // namespace choron
