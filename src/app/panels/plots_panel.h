#pragma once

#include <deque>

#include "app/sandbox.h"

namespace choron {

/// The last seconds' energies, and the time that each stage of a step has taken.
class PlotsPanel {
public:
    void draw(Sandbox& sandbox);

    /// Values against simulated time.
    template <std::size_t N>
    using History = std::deque<std::pair<double, std::array<double, N>>>;

private:
    History<4> energies_;
    History<kStageNames.size()> stages_;
};

}  // namespace choron
