#pragma once

#include <span>
#include <vector>

#include "geometry/box_tree.h"

namespace choron {

/// The pairs of proxies whose fattened boxes meet. It lasts from step to step, and looks again only
/// round those that have left their boxes.
///
/// What it holds depends on the past, and a run must not. So its pairs are only a superset, which
/// the caller sifts by the true boxes.
class BroadPhase {
public:
    struct Pair {
        int first;
        int second;  ///< the larger

        /// The pair cache: the last axis that kept them apart, or zero.
        Vec4 axis = Vec4::Zero();
    };

    /// Proxies are numbered from 0, and start with empty boxes.
    explicit BroadPhase(int count = 0) : boxes_(count), tree_({}), has_moved_(count) {}

    /// If it needs a new fat box, that is larger by `room`.
    void move(int proxy, const Box& box, double room);

    /// Brings the pairs up to date.
    void update();

    /// In ascending order.
    std::span<Pair> pairs() { return pairs_; }

    /// Visits every proxy whose fat box meets this one.
    template <class Visit>
    void for_each_meeting(const Box& box, const Visit& visit) const {
        tree_.for_each_meeting(box, visit);
    }

private:
    std::vector<Box> boxes_;
    BoxTree tree_;
    std::vector<Pair> pairs_;
    std::vector<int> moved_;
    std::vector<bool> has_moved_;
    std::size_t moves_to_rebuild_ = 0;  ///< refitting leaves the tree looser each time
};

}  // namespace choron
