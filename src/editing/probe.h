#pragma once

#include "editing/edits.h"

namespace choron {

/// A point of a body at rest, among its pieces at one step.
struct Spot {
    /// The nearest. The body must have a piece.
    static Spot of(const Body& body, const Vec4& rest_point);

    std::size_t piece = 0;
    EmbeddedPoint point;
    double distance = std::numeric_limits<double>::infinity();  ///< from what was asked for
};

/// Follows one point at one step through an edit, as `PieceEdit::changed` would move it, at a cost
/// that does not grow with the mesh.
class Probe {
public:
    /// The spot's piece must be among the descendants. It is taken so many seconds back along its
    /// velocity.
    Probe(const PieceEdit& edit, const Body& body, std::span<const Lineage::Descendant> descendants,
          const Spot& spot, double back = 0.0);

    /// `jacobian` gets the derivative by z.
    Vec4 position(const PieceEdit& edit, const PieceEdit::Amount& amount,
                  Eigen::Matrix4Xd* jacobian = nullptr) const;

private:
    Vec4 place_;
    Vec4 centre_;
    Vec4 gap_ = Vec4::Zero();
    Eigen::Matrix4Xd shapes_;  ///< the elastic modes here, turned as it is
    Warp::Stencil stencil_;
};

}  // namespace choron
