#pragma once

#include <memory>
#include <span>

#include "bodies/state.h"
#include "gpu/device.h"
#include "gpu/gpu_log.h"
#include "gpu/gpu_step.h"

namespace choron {

/// `solver = "gpu"`: decides which islands iterate on the GPU, and for how long at a time. All that
/// is not an iteration stays on the processor: collision, the choice of stages, and cuts.
class GpuSolver {
public:
    /// An island with fewer elements would spend longer on dispatches than the processor on its
    /// step.
    static constexpr int kLeastElements = 2000;

    GpuSolver();

    void begin_step(const State& state);
    std::unique_ptr<SoftStep> make_step(const Settings& settings, Body& body, Piece& piece,
                                        PieceSystem& system);

    /// An island with these soft members.
    static bool takes(std::span<SoftStep* const> members);

    /// For its next run; 0 if it is done. A step has two runs, with a search for contacts between
    /// them: one for each stage, or else each half of a whole step's iterations.
    int iterations_for(const Island& island) const;

    void run(std::span<const IslandRun> runs);
    bool has_run() const { return in_this_step_.read_backs > 0; }

    /// Some of the steps may be null.
    void end_step(std::span<const std::unique_ptr<SoftStep>> steps);

    const GpuLog& log() const { return log_; }

private:
    std::unique_ptr<Device> device_;
    std::int64_t room_ = 0;  ///< for elements
    GpuLog::Traffic in_this_step_;
    GpuLog log_;
};

}  // namespace choron
