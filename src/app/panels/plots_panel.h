#pragma once

#include <deque>

#include "scene/live_simulation.h"

namespace choron {

/// The last seconds' energies, the time that each stage of a step has taken, and what each change
/// of topology has cost.
class PlotsPanel {
public:
    void draw(const LiveSimulation::Status& status);

    /// Values against simulated time.
    template <std::size_t N>
    using History = std::deque<std::pair<double, std::array<double, N>>>;

private:
    History<4> energies_;
    History<kStageNames.size()> stages_;
};

}  // namespace choron
