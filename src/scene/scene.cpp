#include "scene/scene.h"

#include <algorithm>
#include <map>
#include <utility>

#include "bodies/inertia.h"
#include "bodies/sleep.h"

namespace choron {

View Scene::view_at(double time) const {
    return keyframes.empty() ? view : choron::view_at(keyframes, time);
}

void Scene::sort_events() {
    std::multimap<int, Command> by_step;
    for (Event& event : events) by_step.emplace(event.step, std::move(event.command));
    events.clear();
    for (auto& [step, command] : by_step) events.push_back({step, std::move(command)});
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
        body.friction = now.friction;
        wake(body);
        set_kind(body, now.kind);
    }
    start.bodies = std::move(bodies);
    start.next_body_id = state.next_body_id;
    start.settings = state.settings;
}

}  // namespace choron
