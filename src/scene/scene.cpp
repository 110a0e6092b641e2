#include "scene/scene.h"

#include <algorithm>
#include <utility>

#include "physics/rigid_shape.h"

namespace choron {

View Scene::view_at(double time) const {
    return keyframes.empty() ? view : choron::view_at(keyframes, time);
}

void Scene::sort_events() {
    if (!std::ranges::is_sorted(events, {}, &Event::step))
        std::ranges::stable_sort(events, {}, &Event::step);
}

std::span<const Event> Scene::events_from(int step) const {
    return {std::ranges::lower_bound(events, step, {}, &Event::step), events.end()};
}

void Scene::take_edits_from(const State& state) {
    std::vector<Body> bodies;
    for (const Body& now : state.bodies) {
        const Body* original = start.find_body(now.id);
        Body& body = bodies.emplace_back(original != nullptr ? *original : now);
        body.materials = now.materials;
        body.look = now.look;
        body.restitution = now.restitution;
        set_kind(body, now.kind);
    }
    start.bodies = std::move(bodies);
    start.next_body_id = state.next_body_id;
    start.settings = state.settings;
}

}  // namespace choron
