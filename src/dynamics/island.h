#pragma once

#include <vector>

#include "dynamics/rigid_step.h"
#include "dynamics/soft_constraint_solver.h"
#include "dynamics/soft_step.h"

namespace choron {

/// Pieces that constraints join, during one substep. All their forces are found together, on a
/// model in which each piece is a rigid body that gives locally if it is soft. So a load passes
/// down a whole stack at once, and no piece's matrix ever hears of another piece.
class Island {
public:
    Island(const Settings& settings, double time_step, bool is_crowded = false)
        : settings_(&settings), time_step_(time_step), is_crowded_(is_crowded) {}

    void add(SolverBody& body);

    /// Hands the warm starts to the members. Call it once they and the constraints are in.
    void begin();

    /// Whether it has a use for this iteration, which is the next two stages. Rigid pieces by
    /// themselves need only one, and soft ones stop when their corrections no longer matter.
    bool wants(int iteration) const;

    /// Each soft piece finds how it should deform under the forces that it has now.
    void find_directions();

    /// Corrects the forces, and moves the members.
    void advance();

    /// The stage that its soft members are in.
    TimeStage stage() const { return soft_.empty() ? TimeStage::kWhole : soft_.front()->stage(); }

    /// Takes out of its vibration what energy its two stages have gained. Returns false if that is
    /// too much, and the step must be taken whole.
    bool limit_staged_energy();

    /// Begins again, with a whole step.
    void restart();

    /// Whether it needs this iteration, past its members' last, for a joint that is still open.
    bool waits_for_joints(int iteration) const;

    const Settings& settings() const { return *settings_; }
    std::span<SolverBody* const> members() const { return members_; }
    std::span<SoftStep* const> soft_members() const { return soft_; }
    bool has_soft_members() const { return !soft_.empty(); }

    /// Whether it is rigid pieces that joints or pins hold. Its substep is then RATTLE's, which
    /// keeps energy: half a kick that makes the constraints hold at the end of the drift, and
    /// `settle`.
    bool is_articulated() const { return has_joints_ && soft_.empty(); }

    /// The second half of the kick, for members that have drifted and begun again. It leaves them
    /// no speed against the constraints, and no more kinetic energy than this.
    void settle(double most_energy);

    /// Its kinetic energy at the start, with the work of gravity, springs, motors and moving ends.
    double available_energy() const;

    /// Applies restitution to the rigid contacts that are about to strike. Those that cannot wait
    /// for a later substep strike early. Returns whether any did.
    bool resolve_impacts(bool can_wait);

    /// How long it is until the next rigid contact strikes, or else the whole substep.
    double time_to_impact() const;

    /// Moves rigid pieces out of deep overlaps. Call it after the last iteration.
    void separate();

    /// Takes from a heap with soft pieces the speed that would be a gain of energy. Call it then
    /// too.
    void limit_soft_energy();

    /// Applies restitution to the hard soft pieces that a whole step has stopped. Call it next.
    void rebound();

    /// Puts soft pieces that nothing fixed holds on the parabola. Call it last.
    void fly_freely();

    /// A constraint's error, were the substep to end now.
    Vec4 error_of(const Constraint& constraint) const;

    std::vector<Constraint> constraints;

    bool is_idle = false;  ///< it waits while other islands take a stage

private:
    /// The anchors' relative velocity, if neither is soft.
    static Vec4 velocity_of(const Constraint& constraint);

    /// Of a rigid one. Its error has only its ends' free ways.
    static ConstraintRow row_of(const Constraint& constraint);

    std::vector<RigidModel> models() const;
    SolverEffort effort(double share) const;
    double slowest_bounce(const Constraint& constraint) const;

    void kick();
    bool flies_freely() const;
    /// Twice the rigid members' kinetic energy before the kick and after, and gravity's work.
    struct RigidEnergies {
        double before;
        double after;
        double fall;
    };
    RigidEnergies rigid_energies() const;
    SoftStep::EnergyChange energy_change() const;
    static bool does_work(const Constraint& constraint);
    void limit_energy();
    void slow_down(double share);

    /// Moves an island that has soft members towards the answer that their models give.
    void deform();

    /// Of an iteration whose unbalanced forces did this work, and that found a contact this deep.
    bool is_negligible(double progress, double violation) const;

    struct DualStep {
        double length;
        double work;  ///< of the whole change of the forces, over the motion that it would cause
    };
    DualStep dual_step(std::span<SoftConstraintSolver::Change> changes) const;
    void take_moves(std::span<const RigidModel> bodies,
                    std::span<const SoftConstraintSolver::Change> changes, double part);
    void drive_rigid_members(std::span<const RigidModel> bodies);

    const Settings* settings_;
    double time_step_;
    bool is_crowded_;  ///< as in `SolverEffort`
    std::vector<SolverBody*> members_;
    std::vector<RigidStep*> rigid_;
    std::vector<SoftStep*> soft_;
    bool has_joints_ = false;
    bool has_advanced_ = false;
    SoftConstraintSolver soft_solver_;
    bool has_converged_ = false;
};

}  // namespace choron
