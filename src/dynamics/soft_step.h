#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "bodies/rigid_motion.h"
#include "dynamics/elasticity/viscosity.h"
#include "dynamics/piece_system.h"
#include "dynamics/solver_body.h"
#include "dynamics/stage.h"

namespace choron {

/// One step of a soft piece. Each `TimeStage` of it, of length h, minimises the objective
///
///     |x - y|_M^2 / (2 h^2) + elastic energy(x),    y = x0 + h v0 + h^2 g,
///
/// under its constraints. Its island calls the methods in the order given here.
class SoftStep : public SolverBody {
public:
    /// Of the kind that the settings ask for.
    static std::unique_ptr<SoftStep> make(const Settings& settings, Body& body, Piece& piece,
                                          PieceSystem& system);

    SoftStep(const Settings& settings, Body& body, Piece& piece, PieceSystem& system);

    /// Guesses where the step will end: the piece coasts and falls.
    void predict();

    /// Starts a stage. The second follows the first, and a whole step may take the place of both.
    /// The matrix is then factored anew.
    virtual void begin(TimeStage stage);
    TimeStage stage() const { return stage_; }
    const PieceSystem& system() const { return system_; }

    Anchor anchor(const Vec4& position, EmbeddedView point) override;

    /// The same for a point that many vertices share, as a grab's.
    Anchor broad_anchor(EmbeddedView point);

    /// Joins a new island, with no forces on it. If they tie it only to the world, it is given the
    /// constraints.
    virtual void join(std::vector<Constraint>* constraints);

    /// Whether it touches no piece, not even itself.
    bool is_alone() const { return own_constraints_ != nullptr; }

    void add_force(EmbeddedView point, const Vec4& force) { point.spread(force, forces_); }

    /// Whether it has a use for this iteration, which is the stages up to `move_rigidly`.
    virtual bool wants(int iteration) const = 0;

    /// Finds how it should deform under the forces that it has now.
    virtual void find_direction() = 0;

    /// Where that would take it.
    const Points& aimed_positions() const { return aimed_.size() > 0 ? aimed_ : x_; }

    /// Does the rest of the iteration by itself, if it can.
    virtual bool advance_alone() = 0;

    RigidModel model() override;

    /// Where it stood for that model, and how far each vertex gives by itself under a unit force.
    struct Aim {
        const Points& positions;
        Vec4 centre;
        std::span<const double> compliances;
        double softness;  ///< a factor on those
    };
    Aim aim() const { return {aimed_, response_.centre, system_.vertex_compliances(), softness_}; }

    /// The work of proposed changes of force over the motion that they would cause.
    struct Response {
        double rigid;     ///< as a whole
        double expected;  ///< by deforming, as the local compliances say
        double measured;  ///< the same, by a solve
    };
    Response respond(Points proposed, double unshared_work);

    /// Deforms, with this part of that response, unless that goes uphill. Returns whether it did.
    virtual bool take_move(double part) = 0;

    /// Makes this part of the proposed changes.
    void commit_forces(double part);

    /// Tells it what its model did, and the sum of the sizes of the forces on it.
    void expect(const Vec10& motion, double pressure);

    /// Moves as a whole to where the forces are in balance.
    virtual void move_rigidly();

    /// The work of its unbalanced forces over its moves, since this was last asked.
    double take_progress() { return std::exchange(progress_, 0.0); }

    double start_kinetic_energy() const { return start_kinetic_energy_; }

    /// Whether its strain, or what its speed would make of that in an impact, could turn elements
    /// inside out. Whole steps damp that.
    bool is_overstrained() const;
    bool is_too_fast() const;

    struct EnergyChange {
        double kinetic = 0.0;  ///< that it would end with now
        double gain = 0.0;     ///< of all its energy, less rounding
        double start = 0.0;    ///< its kinetic and elastic energy
        double weight = 0.0;   ///< about twice the energy of a unit strain

        EnergyChange operator+(const EnergyChange& other) const {
            return {kinetic + other.kinetic, gain + other.gain, start + other.start,
                    weight + other.weight};
        }
    };
    EnergyChange energy_change();

    /// Goes back half way to where the step began.
    void halve_move() { adopt(try_at(0.5 * (piece_.x() + x_))); }

    /// It ends with only this share of its velocity.
    void slow_down(double share) { speed_share_ = share; }

    /// The kinetic energy that it would end with, apart from its motion as a whole.
    double vibration_energy() const;

    /// It ends with only this share of that part of its velocity.
    void calm(double share) { vibration_share_ = share; }

    bool has_moving_pins() const;

    /// Raises the end of a whole step to the parabola, which implicit Euler falls below.
    void fly_freely();

    Passage passage() override;

    void finish() override;

    /// The root mean square of its matter's speed over the finished step.
    double mean_speed() const { return mean_speed_; }

    /// The mean of its moves in that step, and their first moments over its size.
    const Eigen::Matrix<double, 4, 5>& mean_move() const { return mean_move_; }

    /// Whether it was meant to converge, and has not.
    virtual bool gave_up() const { return false; }

    /// Where the step would end now, until it is finished.
    const Points& positions() const { return x_; }
    Vec4 displacement(const Anchor& anchor) const override {
        return anchor.point.at(x_) - anchor.position;
    }
    double inertial_compliance() const override;

    /// The objective's first term.
    double inertial_energy(const Points& x) const;

protected:
    /// Some positions, with the elastic energy there, viscosity's included.
    struct Trial {
        Points x;
        double energy;
        Points gradient;
        double stored;  ///< the energy with no viscosity
    };
    Trial try_at(Points x);
    void adopt(Trial trial);

    void aim_along(Points move);

    /// Finds the elastic energy and its gradient where it is, unless it knows them.
    void evaluate();

    /// Finds how it would deform under these balanced forces, and returns their work over that.
    virtual double deform_under(Points forces) = 0;

    Vec4 inertial_force(const Points& x, Eigen::Index vertex) const {
        return inverse_h2_ * system_.masses()[vertex] * (y_.col(vertex) - x.col(vertex));
    }
    void balance(Points& forces) const;
    void hold_pinned(Points& x) const;

    /// Where the step began, moved as a whole to lie nearest to the present guess.
    Points aligned_start() const;

    /// That viscosity holds it in.
    const Points& viscous_shape() const {
        return extrapolated_shape_.size() > 0 ? extrapolated_shape_ : piece_.x();
    }

    /// How far into the step the stage ends.
    double end_time() const { return stage_ == TimeStage::kFirst ? length_ : settings_.time_step; }

    const Settings& settings_;
    PieceSystem& system_;
    double length_;  ///< of the stage
    double inverse_h2_;
    std::vector<Constraint>* own_constraints_ = nullptr;

    Points y_;
    Points x_;
    bool is_evaluated_ = false;
    double elastic_energy_ = 0.0;
    double stored_energy_ = 0.0;  ///< the same with no viscosity
    std::optional<double> start_stored_energy_;
    Points elastic_gradient_;
    Points forces_;  ///< of the constraints, on the vertices
    Points move_;    ///< what `find_direction` found
    Points aimed_;   ///< where that leads, until it is tried
    double progress_ = 0.0;
    double softness_ = 2.0;  ///< how much more its points give than their local compliances say

private:
    RigidResponse rigid_response(const Points& x) const;
    Vec4 gravity() const { return settings_.gravity + piece_.acceleration; }
    void retime();
    void coast_from_start();
    void coast(const Points& velocities);
    void start_viscosity();
    Points stage_velocities() const;
    Points free_velocities() const;
    Points vibration(const Points& v) const;
    Points final_velocities() const;

    TimeStage stage_ = TimeStage::kWhole;
    bool is_predicted_ = false;  ///< and no stage has begun
    Points origin_;              ///< the stage's x0
    Points first_end_;           ///< where the first stage ended
    Points first_kick_;          ///< and what it added to the velocities
    Points pinned_targets_;
    Points extrapolated_shape_;
    std::optional<Viscosity> viscosity_;

    RigidResponse response_;                ///< where it aims
    std::optional<Vec10> expected_motion_;  ///< while it is pressed hard
    double start_kinetic_energy_ = 0.0;
    double speed_share_ = 1.0;
    double vibration_share_ = 1.0;
    double mean_speed_ = 0.0;
    Eigen::Matrix<double, 4, 5> mean_move_;
    Points proposed_;
};

}  // namespace choron
