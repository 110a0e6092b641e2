#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "physics/solver/system_cache.h"
#include "physics/state.h"

namespace choron {

/// Throws if a piece is too large for the state's solver.
void check_solver_limits(const State& state);

enum class StepStage : std::uint8_t { kCut, kPredict, kSearch, kSolve, kFinish };

inline constexpr std::array<std::string_view, 5> kStageNames{"cut", "predict", "search", "solve",
                                                             "finish"};

/// Wall times, in milliseconds.
using StageTimes = std::array<double, kStageNames.size()>;

/// Steps a `State`. The state may be changed or replaced freely between steps: the factors kept
/// here are only a cache, and follow it.
class World {
public:
    explicit World(State initial = {}) : state(std::move(initial)) {}

    /// Advances by one time step. If that diverges, each piece that did keeps its old place and
    /// loses its velocity, and `state.recoveries` goes up.
    void step();

    /// Brings the factors up to date now, so that the next step does not have to.
    void prepare() { systems_.follow(state); }

    /// Whether a new world with this state would run on to the same bits. That holds but for a
    /// short while after a factor has been updated.
    bool can_be_resumed() const { return systems_.is_fresh(); }

    /// Those in which Newton's method gave up before it converged.
    int unconverged_steps() const { return unconverged_steps_; }

    /// Summed over all its steps.
    const StageTimes& stage_ms() const { return stage_ms_; }

    const FactorLog& factor_log() const { return systems_.log(); }

    /// The worst backward error of a solve with today's factors, against fresh matrices.
    double residual() {
        prepare();
        return systems_.residual();
    }

    State state;

private:
    SystemCache systems_;
    int unconverged_steps_ = 0;
    StageTimes stage_ms_{};
};

}  // namespace choron
