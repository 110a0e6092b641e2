#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "world/group.h"

namespace choron {

/// Wakes the sleepers that something active may touch in this step, and sorts all that is awake
/// into groups. The soft pieces are all in one, since their ways are known only as they are solved.
class Grouping {
public:
    /// The colliders must have been swept. `soft` has the soft pieces' steps, in order.
    Grouping(State& state, CollisionWorld& collision,
             std::span<const std::unique_ptr<SoftStep>> soft);

    std::deque<Group>& groups() { return groups_; }

private:
    std::vector<Group::Seat> seats_;
    std::deque<Group> groups_;
};

}  // namespace choron
