#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/contact/floor.h"
#include "physics/elasticity/viscosity.h"
#include "physics/solver/mover.h"
#include "physics/solver/piece_system.h"

namespace choron {

/// One implicit Euler step of a soft piece. It minimises the objective
///
///     |x - y|_M^2 / (2 h^2) + elastic energy(x),    y = x0 + h v0 + h^2 g,
///
/// under its contacts and grabs.
class PieceStep : public Mover {
public:
    /// Of the kind that the state's solver asks for.
    static std::unique_ptr<PieceStep> make(State& state, Body& body, Piece& piece,
                                           PieceSystem& system);

    PieceStep(State& state, Body& body, Piece& piece, PieceSystem& system);

    void predict() override;
    void find_contacts() override;
    void finish() override;
    Points positions() const override { return x_; }

    /// The objective's first term.
    double inertial_energy(const Points& x) const;

protected:
    /// Some positions, with the elastic energy there, viscosity's included.
    struct Trial {
        Points x;
        double energy;
        Points gradient;
    };
    Trial try_at(Points x);
    void adopt(Trial trial);

    Vec4 inertial_force(const Points& x, Eigen::Index vertex) const;
    void balance(Points& forces) const;
    RigidResponse rigid_response(const Points& x) const;
    void move_rigidly() override;
    void hold_pinned(Points& x) const;

    PieceSystem& system_;
    double inverse_h2_;

    Points x_;
    double elastic_energy_ = 0.0;
    Points elastic_gradient_;
    Points move_;  ///< what `aim` found

private:
    double inertial_compliance() const override;
    double local_compliance(BlendView point) const override {
        return system_.local_compliance(point);
    }

    void start_viscosity();
    double handful_dimple(const Grab& grab);
    Points final_velocities() const;

    Points y_;
    Points pinned_targets_;
    std::optional<Viscosity> viscosity_;
    FloorContact floor_;
};

}  // namespace choron
