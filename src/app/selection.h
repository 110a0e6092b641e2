#pragma once

#include <vector>

#include "bodies/state.h"

namespace choron {

/// The bodies that are picked out. Their ids may outlive them, as when an edit is undone.
class Selection {
public:
    bool has(BodyId body) const;

    /// The last that was picked, which the panels show and the view turns about; or else -1.
    BodyId active() const { return bodies_.empty() ? -1 : bodies_.back(); }

    /// Those that the state has, in its order.
    std::vector<BodyId> among(const State& state) const;

    void select(std::vector<BodyId> bodies) { bodies_ = std::move(bodies); }
    void toggle(BodyId body);

    /// The first after the active one that is not selected, going round.
    void select_next(const State& state);
    void select_all(const State& state);

private:
    std::vector<BodyId> bodies_{0};
};

}  // namespace choron
