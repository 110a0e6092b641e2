#include "scene/commands.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "geometry/nearest_point.h"

namespace choron {
namespace {

void perform(const BeginGrab& command, State& state) {
    if (const Body* body = state.find_body(command.body)) {
        state.grabs[command.grab] = Grab::take(*body, command.rest_point);
    }
}

void perform(const MoveGrab& command, State& state) {
    if (const auto entry = state.grabs.find(command.grab); entry != state.grabs.end()) {
        entry->second.goal = command.goal;
        entry->second.steps_to_goal = command.steps;
    }
}

void perform(const EndGrab& command, State& state) {
    state.grabs.erase(command.grab);
}

void perform(const Drag& command, State& state) {
    // Drags take negative ids, which no sender uses.
    const GrabId id = std::min(0, state.grabs.empty() ? 0 : state.grabs.begin()->first) - 1;
    BeginGrab begin{.grab = id};
    double distance = std::numeric_limits<double>::infinity();
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            const SolidMesh& mesh = piece.solid->mesh;
            const NearestPoint nearest = nearest_point(piece.x, mesh.elements, command.from);
            if (nearest.distance >= distance) continue;
            distance = nearest.distance;
            begin = {id, body.id, nearest.point.at(mesh.vertices)};
        }
    }
    if (!std::isfinite(distance)) return;
    perform(begin, state);
    perform(MoveGrab{id, command.to, command.steps}, state);
    state.grabs.at(id).lets_go_at_goal = true;
}

void perform(const SetSettings& command, State& state) {
    state.settings = command.settings;
}

void perform(const SetMaterial& command, State& state) {
    if (Body* body = state.find_body(command.body)) body->materials.front() = command.material;
}

void perform(const SetLook& command, State& state) {
    if (Body* body = state.find_body(command.body)) body->look = command.look;
}

void perform(const AddBody& command, State& state) {
    state.bodies.push_back(command.body);
    state.bodies.back().id = state.next_body_id++;
}

void perform(const RemoveBody& command, State& state) {
    std::erase_if(state.bodies, [&](const Body& body) { return body.id == command.body; });
    std::erase_if(state.grabs,
                  [&](const auto& entry) { return entry.second.body == command.body; });
}

}  // namespace

void execute(const Command& command, State& state) {
    std::visit([&](const auto& kind) { perform(kind, state); }, command);
}

}  // namespace choron
