#pragma once

#include <span>
#include <vector>

#include "dynamics/constraint.h"
#include "dynamics/constraint_solver.h"
#include "dynamics/sweep_schedule.h"
#include "math/float4.h"

namespace choron {

/// A constraint's error at the end of a substep, were its rigid ends to go their free ways and its
/// soft ones to stay.
Vec4 free_error(const Constraint& constraint, double time_step);

/// Projected Gauss-Seidel on the multipliers of an island that has soft pieces. It stands in for
/// J A^-1 J^T with a model in which each piece moves rigidly, and each vertex also gives by itself.
/// So constraints that are embedded in the same vertices feel each other there.
///
/// It runs in each of the pieces' iterations, and only corrects the forces that they have. That
/// needs no more than floats, and its rows are made once for them all.
class SoftConstraintSolver {
public:
    /// What the corrections would do to one member.
    struct Change {
        Points on_vertices;          ///< of a soft one; empty if there is none
        Vec4 force = Vec4::Zero();   ///< on a rigid one
        double own_work = 0.0;       ///< over the compliance of the rows that it is first in
        double unshared_work = 0.0;  ///< over the local compliance that each row has to itself
        double pressure = 0.0;       ///< the sum of the sizes of the corrected forces on it
    };

    /// Takes in the constraints that have been added since the last call, and corrects all the
    /// forces for where the members now aim. The models' motions become the answer. Returns how
    /// deep the worst contact was before.
    double solve(std::span<SolverBody* const> members, std::span<RigidModel> models,
                 std::span<const Constraint> constraints, double time_step);

    /// One for each member.
    std::vector<Change> find_changes();

    /// Makes this part of the corrections.
    void commit(double part, std::span<Constraint> constraints);

private:
    struct Body {
        Float4 motion_at(Float4 arm) const { return shift + turn * arm; }
        FloatBivector turn_under(Float4 arm, Float4 force) const;
        void push(Float4 arm, Float4 force);
        void set(const RigidModel& model);

        Float4 shift{};
        FloatBivector turn{};
        std::array<FloatBivector, 6> mobility{};  ///< for `next`'s lanes, then two of `opposite`'s
        Float4x4 spread{};                        ///< its `turning_spread`
        Float4 centre{};                          ///< from `origin`
        float inverse_mass = 0.0F;
        float softness = 0.0F;
        int first_vertex = 0;
        int vertex_count = 0;
        Vec4 origin = Vec4::Zero();
    };

    /// An entry of J: one vertex under a row's soft end. The weight is negative on the second side.
    struct Term {
        int vertex;
        float weight;
    };

    struct Row {
        Float4 normal;  ///< zero in an equality
        Float4 error;   ///< with no motion and no force
        std::array<Float4, 2> arms;
        std::array<int, 2> bodies;  ///< that it moves as a whole; the last is the world
        std::array<int, 3> terms;   ///< where each side's begin, and where they end
        float normal_force;
        float least;  ///< see `ForceRange`
        float most;
        float friction;        ///< negative in an equality
        float own_compliance;  ///< its own compliance, and the unshared local one
        Float4 friction_force;
        Float4 slip_by_normal_force;
        float normal_stiffness;
        float slip_stiffness;
        float inverse_slop;

        Float4 force;  ///< before this correction
        Float4 offset;
        std::array<Float4, 2> positions;  ///< at the start, from their bodies' origins
        std::array<int, 2> owners;        ///< as `bodies`, but also where a piece touches itself
        std::array<float, 2> shared;      ///< local compliances, before the bodies' softness
        std::array<float, 2> unshared;
        float compliance;
    };

    void aim(std::span<SolverBody* const> members, std::span<const RigidModel> models);
    void add_rows(std::span<const Constraint> constraints, double time_step);
    void write_row(const Constraint& constraint, double time_step, Row& row);
    void bring_to_life(int row);
    void prepare(Row& row) const;
    float prepare_live_rows();
    void load_rigid_members(std::span<const RigidModel> models);
    Float4 error_of(const Row& row) const;
    float update(Row& row);
    int world() const { return static_cast<int>(bodies_.size()) - 1; }
    float try_idle_rows();
    void follow_joints(std::span<const Constraint> constraints, double time_step);

    std::vector<Body> bodies_;
    std::vector<Float4> moves_;  ///< of all the soft members' vertices, from the start of the step
    std::vector<float> compliances_;  ///< of the same, with their bodies' softness
    std::vector<Float4> changes_;
    std::vector<Term> terms_;
    std::vector<Row> rows_;   ///< one for each constraint
    std::vector<int> live_;   ///< those that have pushed
    std::vector<int> idle_;   ///< the others, ascending
    SweepSchedule schedule_;  ///< of the live ones
    bool has_rigid_members_ = false;
    bool has_equalities_ = false;
};

}  // namespace choron
