#include "app/selection.h"

#include <algorithm>

namespace choron {

bool Selection::has(BodyId body) const {
    return std::ranges::count(bodies_, body) > 0;
}

std::vector<BodyId> Selection::among(const State& state) const {
    std::vector<BodyId> present;
    for (const Body& body : state.bodies) {
        if (has(body.id)) present.push_back(body.id);
    }
    return present;
}

void Selection::toggle(BodyId body) {
    if (std::erase(bodies_, body) == 0) bodies_.push_back(body);
}

void Selection::select_next(const State& state) {
    const std::vector<Body>& bodies = state.bodies;
    const auto first = std::ranges::upper_bound(bodies, active(), {}, &Body::id) - bodies.begin();
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        const BodyId next = bodies[(first + i) % bodies.size()].id;
        if (!has(next)) return select({next});
    }
}

void Selection::select_all(const State& state) {
    bodies_.resize(state.bodies.size());
    std::ranges::transform(state.bodies, bodies_.begin(), &Body::id);
}

}  // namespace choron
