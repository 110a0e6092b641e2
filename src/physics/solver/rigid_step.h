#pragma once

#include <optional>

#include "physics/rigid_shape.h"
#include "physics/solver/mover.h"

namespace choron {

/// One step of a rigid piece. It flies and tumbles freely, and its links and contacts correct that
/// by a small rigid motion. A static piece only coasts.
class RigidStep final : public Mover {
public:
    RigidStep(State& state, Body& body, Piece& piece, const RigidShape& shape)
        : Mover(state, body, piece), shape_(shape) {}

    void predict() override;
    bool wants(int iteration) const override;
    void finish() override;
    Points positions() const override;

private:
    Model model() override;
    void move_rigidly() override;
    bool fix_position() override;
    double inertial_compliance() const override;
    double local_compliance(BlendView point) const override;

    bool is_static() const { return body_.kind == Kind::kStatic; }
    void link_pins();
    Vec10 load() const;

    const RigidShape& shape_;
    RigidPose free_;  ///< where it would end with no links
    Bivector angular_momentum_;
    Points x_;  ///< the vertices there
    Mat10 compliance_;
    Vec10 correction_ = Vec10::Zero();
    bool is_position_fixed_ = false;
    BlendList pinned_points_;
};

}  // namespace choron
