#include "scene/commands.h"

#include <algorithm>
#include <utility>

#include "bodies/history.h"
#include "bodies/joining.h"
#include "bodies/set_kind.h"
#include "bodies/sleep.h"

namespace choron {
namespace {

void perform(const BeginGrab& command, State& state) {
    const Body* body = state.find_body(command.body);
    if (body == nullptr || body->kind == Kind::kStatic) return;
    if (auto grab = Grab::take(*body, body->pieces, command.rest_point))
        state.grabs[command.grab] = std::move(*grab);
}

void perform(const MoveGrab& command, State& state) {
    if (const auto entry = state.grabs.find(command.grab); entry != state.grabs.end()) {
        entry->second.goal = command.goal;
        entry->second.steps_to_goal = command.steps;
    }
}

void perform(const TurnGrab& command, State& state) {
    if (const auto entry = state.grabs.find(command.grab); entry != state.grabs.end())
        entry->second.turn(*state.find_body(entry->second.body), command.rotation);
}

void perform(const EndGrab& command, State& state) {
    state.grabs.erase(command.grab);
}

void perform(const Drag& command, State& state) {
    // Drags take negative ids, which no sender uses.
    const GrabId id = std::min(0, state.grabs.empty() ? 0 : state.grabs.begin()->first) - 1;
    if (auto grab = Grab::take_nearest(state.bodies, command.from)) {
        grab->lets_go_at_goal = true;
        state.grabs[id] = std::move(*grab);
        perform(MoveGrab{id, command.to, command.steps}, state);
    }
}

void perform(const Cut& command, State& state) {
    undoably(state, command.stroke,
             [&] { return cut_with(state, command.blade, command.part, command.stroke); });
}

void perform(const EndStroke& command, State& state) {
    end_stroke(state, command.stroke);
}

void perform(const Scalpel& command, State& state) {
    state.scalpels[--state.last_scalpel] = command;
}

void perform(const Erase& command, State& state) {
    undoably(state, command.stroke, [&] { return erase(state, command.ball); });
}

void perform(const PinDown& command, State& state) {
    undoably(state, kNoStroke, [&] { return pin(state, command.ball); });
}

void perform(const Unpin& command, State& state) {
    undoably(state, kNoStroke, [&] { return unpin(state, command.ball); });
}

void perform(const Indenter& command, State& state) {
    release_contacts(state, ColliderId::kIndenter);
    state.indenter = command;
}

void perform(const Withdraw& /*command*/, State& state) {
    if (state.indenter) state.indenter->is_leaving = true;
}

void perform(const Undo& /*command*/, State& state) {
    undo(state);
}

void perform(const Redo& /*command*/, State& state) {
    redo(state);
}

void perform(const SetSettings& command, State& state) {
    state.settings = command.settings;
    wake_all(state);
}

void perform(const SetMaterial& command, State& state) {
    Body* body = state.find_body(command.body);
    if (body == nullptr || command.index >= body->materials.size()) return;
    body->materials[command.index] = command.material;
    wake(*body);
}

void perform(const SetKind& command, State& state) {
    Body* body = state.find_body(command.body);
    if (body == nullptr) return;
    body->restitution = command.restitution;
    if (command.kind != body->kind) release_contacts(state, body->id);
    set_kind(*body, command.kind);
    if (body->kind != Kind::kStatic) return;
    std::erase_if(state.grabs, [&](const auto& entry) { return entry.second.body == body->id; });
}

void perform(const SetFriction& command, State& state) {
    Body* body = state.find_body(command.body);
    if (body == nullptr) return;
    body->friction = command.friction;
    wake(*body);
}

void perform(const SetLook& command, State& state) {
    if (Body* body = state.find_body(command.body)) body->look = command.look;
}

void perform(const SetName& command, State& state) {
    if (Body* body = state.find_body(command.body)) body->name = command.name;
}

void rejoin(const Rearrange& command, State& state) {
    const std::vector<Joint> old = std::exchange(state.joints, command.set_up->joints);
    auto next = old.begin();
    for (Joint& joint : state.joints) {
        const bool is_new = std::ranges::any_of(joint.ends, [&](const JointEnd& end) {
            return std::ranges::count(command.replaced, end.body) > 0;
        });
        const auto same = std::find_if(next, old.end(),
                                       [&](const Joint& own) { return has_same_ends(own, joint); });
        if (is_new || same == old.end()) continue;
        joint.ends = same->ends;
        joint.travel = same->travel;
        joint.is_broken = same->is_broken;
        next = same + 1;
    }
}

void perform(const Rearrange& command, State& state) {
    const auto is_going = [&](BodyId id) {
        return id >= 0 && (command.set_up->find_body(id) == nullptr ||
                           std::ranges::count(command.replaced, id) > 0);
    };
    release_contacts(state, [&](ColliderId collider) { return is_going(collider.body); });
    std::erase_if(state.grabs, [&](const auto& entry) { return is_going(entry.second.body); });

    std::vector<Body> bodies;
    bodies.reserve(command.set_up->bodies.size());
    for (const Body& body : command.set_up->bodies) {
        const Body* running = is_going(body.id) ? nullptr : state.find_body(body.id);
        bodies.push_back(running != nullptr ? *running : body);
    }
    state.bodies = std::move(bodies);
    state.next_body_id = std::max(state.next_body_id, command.set_up->next_body_id);
    rejoin(command, state);
    wake_all(state);
    if (command.ends_future) state.future.clear();
}

void perform(const AddBody& command, State& state) {
    undoably(state, kNoStroke, [&] {
        state.bodies.push_back(command.body);
        state.bodies.back().id = state.next_body_id++;
        wake(state.bodies.back());
        return true;
    });
}

void perform(const RemoveBody& command, State& state) {
    release_contacts(state, command.body);
    const auto is_it = [&](const Body& body) { return body.id == command.body; };
    undoably(state, kNoStroke, [&] { return std::erase_if(state.bodies, is_it) > 0; });
    std::erase_if(state.grabs,
                  [&](const auto& entry) { return entry.second.body == command.body; });
}

void perform(const AddJoint& command, State& state) {
    undoably(state, kNoStroke, [&] {
        state.joints.push_back(command.joint);
        for (const JointEnd& end : command.joint.ends) {
            if (Body* body = state.find_body(end.body)) wake(*body);
        }
        return true;
    });
}

void perform(const BreakJoint& command, State& state) {
    if (command.index >= state.joints.size() || state.joints[command.index].is_broken) return;
    undoably(state, kNoStroke, [&] {
        break_joint(state.joints[command.index], state);
        return true;
    });
}

}  // namespace

void execute(const Command& command, State& state) {
    std::visit([&](const auto& kind) { perform(kind, state); }, command);
    follow_matter(state);
}

}  // namespace choron
