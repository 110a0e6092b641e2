#include "dynamics/sweep_schedule.h"

#include <bit>
#include <cmath>

namespace choron {
namespace {

/// So many rows are worth a thread.
constexpr double kRowsInBlock = 48.0;

}  // namespace

// With n parts there are about n^2 / 2 blocks.
SweepSchedule::SweepSchedule(int bodies, int rows) {
    const auto affordable =
        static_cast<unsigned>(std::min(bodies / 2.0, std::sqrt(2.0 * rows / kRowsInBlock)));
    const unsigned parts = affordable < 4 ? 1 : std::bit_floor(std::min(affordable, kMostParts));
    phases_.assign(parts, Phase(parts / 2));
    phases_.front().resize(parts);
}

// The lesser of two parts lacks the phase's top bit, so leaving that out numbers the blocks.
void SweepSchedule::add(int row, int first_body, int second_body) {
    const std::size_t first = first_body % phases_.size();
    const std::size_t second = second_body % phases_.size();
    const std::size_t phase = first ^ second;
    const std::size_t top = phase == 0 ? phases_.size() : std::bit_floor(phase);
    const std::size_t lesser = std::min(first, second);
    phases_[phase][lesser / (2 * top) * top + lesser % top].push_back(row);
}

}  // namespace choron
