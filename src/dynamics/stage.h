#pragma once

#include <cstdint>
#include <numbers>

namespace choron {

/// The implicit Euler problems of which a soft piece's step is made: the two stages of SDIRK2
/// (Alexander 1977), which is of second order and L-stable, or else one for the whole step.
enum class TimeStage : std::uint8_t { kWhole, kFirst, kSecond };

/// Each of the two is this share of the step long. The first ends that far into it.
inline constexpr double kStageShare = 1.0 - std::numbers::sqrt2 / 2.0;

/// The second starts from so many times the change that the first made.
inline constexpr double kExtrapolation = (1.0 - kStageShare) / kStageShare;

inline double length_of(TimeStage stage, double time_step) {
    return stage == TimeStage::kWhole ? time_step : kStageShare * time_step;
}

}  // namespace choron
