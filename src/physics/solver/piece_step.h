#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "physics/contact/floor.h"
#include "physics/contact/link.h"
#include "physics/elasticity/viscosity.h"
#include "physics/solver/piece_system.h"
#include "physics/state.h"

namespace choron {

/// One implicit Euler step of one piece. It minimises the objective
///
///     |x - y|_M^2 / (2 h^2) + elastic energy(x),    y = x0 + h v0 + h^2 g,
///
/// under its contacts and grabs. `World::step` calls the stages in the order given here.
class PieceStep {
public:
    /// Of the kind that the state's solver asks for.
    static std::unique_ptr<PieceStep> make(State& state, Body& body, Piece& piece,
                                           PieceSystem& system);

    PieceStep(State& state, Body& body, Piece& piece, PieceSystem& system);
    PieceStep(const PieceStep&) = delete;
    PieceStep& operator=(const PieceStep&) = delete;
    virtual ~PieceStep() = default;

    /// Makes the first guess: the piece coasts and falls. Links start with their last forces.
    void predict();

    /// Whether it has a use for this iteration, which is the next three stages.
    virtual bool wants(int iteration) const = 0;

    /// Finds how the piece should deform under the forces that its links have now.
    virtual void aim() = 0;

    /// Links the points that this would bring to the floor.
    void find_contacts();

    /// Corrects the links' forces and takes the move, unless that would raise the objective.
    virtual void advance() = 0;

    /// Writes the new positions and velocities to the piece, or rolls it back if they diverged.
    void finish();

    bool diverged() const { return diverged_; }

    /// Whether it was meant to converge, and has not.
    virtual bool gave_up() const { return false; }

    const Points& positions() const { return x_; }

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
    void move_rigidly();
    void hold_pinned(Points& x) const;

    Piece& piece_;
    std::vector<Grab*> grabs_;
    PieceSystem& system_;
    const Settings& settings_;
    double inverse_h2_;

    Points x_;
    double elastic_energy_ = 0.0;
    Points elastic_gradient_;
    Points move_;              ///< what `aim` found
    std::vector<Link> links_;  ///< the grabs', the indenter's, and then the floor's

private:
    double inertial_compliance() const;
    void start_viscosity();
    void add_links(std::vector<Link> links);
    Link grab_link(const Grab& grab);
    Points final_velocities() const;

    const Body& body_;
    const std::optional<Indenter>& indenter_;
    Points y_;
    Points pinned_targets_;
    std::optional<Viscosity> viscosity_;
    FloorContact floor_;
    IndenterContact dent_;
    bool diverged_ = false;
};

}  // namespace choron
