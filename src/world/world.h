#pragma once

#include <memory>
#include <span>

#include "bodies/state.h"
#include "dynamics/system_cache.h"
#include "world/stages.h"

namespace choron {

class CollisionWorld;
class GpuSolver;
class SoftStep;
class SoftSurface;
struct GpuLog;

/// Throws if a piece is too large for the state's solver.
void check_solver_limits(const State& state);

/// Steps a `State`. The state may be changed or replaced freely between steps: the factors and
/// colliders kept here are only a cache, and follow it.
class World {
public:
    explicit World(State initial = {});
    World(World&&) noexcept;
    World& operator=(World&&) noexcept;
    ~World();

    /// Advances by one time step. If that diverges, each piece that did keeps its old place and
    /// loses its velocity, and `state.recoveries` goes up.
    void step();

    /// Brings the factors and the colliders up to date now, so that the next step does not have to.
    void prepare();

    /// Whether a new world with this state would run on to the same bits. That holds but for a
    /// short while after a factor has been updated.
    bool can_be_resumed() const;

    /// Those in which Newton's method gave up before it converged.
    int unconverged_steps() const { return unconverged_steps_; }

    /// Counts the time that the commands before a step took as part of it.
    void add_command_time(double ms) { stage_ms_[static_cast<std::size_t>(StepStage::kCut)] += ms; }

    /// Summed over all its steps.
    const StageTimes& stage_ms() const { return stage_ms_; }

    const FactorLog& factor_log() const { return systems_.log(); }

    /// Null unless its last step was the GPU solver's.
    const GpuLog* gpu_log() const;

    /// The worst backward error of a solve with today's factors, against fresh matrices.
    double residual() {
        prepare();
        return systems_.residual();
    }

    State state;

private:
    /// Starts the step of each soft piece that is awake and has none, and gives all a surface. Both
    /// lists have a place for each proxy.
    void predict(std::span<std::unique_ptr<SoftStep>> soft,
                 std::span<std::unique_ptr<SoftSurface>> surfaces);

    /// See world/fast_impacts.h. Each state that it returns has some pieces as the step leaves
    /// them.
    std::vector<State> step_fast_impacts();

    /// Steps the pieces that are awake.
    void move_pieces(StageClock& clock, const Vec4& indenter_velocity);

    SystemCache systems_;
    std::unique_ptr<CollisionWorld> collision_;
    std::unique_ptr<GpuSolver> gpu_;
    int unconverged_steps_ = 0;
    StageTimes stage_ms_{};
};

}  // namespace choron
