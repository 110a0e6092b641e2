#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "world/group.h"

namespace choron {

/// Wakes what the active colliders may touch. Returns whether a soft piece was among that: it then
/// needs a step, and a new sweep.
bool wake_soft_neighbours(CollisionWorld& collision, bool has_contact);

/// Wakes the sleepers that something active may touch in this step, and sorts all that is awake
/// into groups. The soft pieces are all in one, since their ways are known only as they are solved.
class Grouping {
public:
    /// The colliders must have been swept. `soft` has a place for each proxy.
    Grouping(State& state, CollisionWorld& collision,
             std::span<const std::unique_ptr<SoftStep>> soft);

    std::deque<Group>& groups() { return groups_; }

private:
    std::vector<Group::Seat> seats_;
    std::deque<Group> groups_;
};

}  // namespace choron
