#pragma once

#include <array>
#include <cstdint>
#include <numeric>
#include <string_view>
#include <utility>

#include "base/timing.h"

namespace choron {

enum class StepStage : std::uint8_t { kCut, kPredict, kSearch, kSolve, kFinish };

inline constexpr std::array<std::string_view, 5> kStageNames{"cut", "predict", "search", "solve",
                                                             "finish"};

/// Wall times, in milliseconds.
using StageTimes = std::array<double, kStageNames.size()>;

/// Shares the time that passes among the stages.
class StageClock {
public:
    /// All since the last call was spent on this one.
    void end(StepStage stage) { ms[static_cast<std::size_t>(stage)] += restart(); }

    /// It was spent on several, side by side and in these proportions.
    void end(const StageTimes& shares) {
        const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
        if (total == 0.0) return;
        const double scale = restart() / total;
        for (std::size_t i = 0; i < ms.size(); ++i) ms[i] += scale * shares[i];
    }

    double restart() { return std::exchange(stopwatch_, {}).ms(); }

    StageTimes ms{};

private:
    Stopwatch stopwatch_;
};

}  // namespace choron
