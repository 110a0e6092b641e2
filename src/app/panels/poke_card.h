#pragma once

#include <deque>
#include <vector>

#include "app/input.h"
#include "bodies/state.h"

namespace choron {

/// Plots the indenter's force against its depth as it goes, over the last few pokes.
class PokeCard {
public:
    /// Call it once a frame. It opens when a poke begins.
    void draw(const State& state, const Viewport& viewport);

    /// Depth and force, the newest poke first.
    const std::deque<std::vector<Vec2>>& curves() const { return curves_; }

private:
    void follow(const State& state);

    std::deque<std::vector<Vec2>> curves_;
    int last_step_ = -1;
    std::optional<Vec4> last_tip_;  ///< which tells one poke from the next
    bool is_open_ = false;
};

}  // namespace choron
