#include "scene/scene.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace choron {

View Scene::view_at(double time) const {
    return keyframes.empty() ? view : choron::view_at(keyframes, time);
}

int Scene::steps_in_film() const {
    return static_cast<int>(
        std::min(1e9, std::ceil(film.span().second / start.settings.time_step - 1e-6)));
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

}  // namespace choron
