#include "document/amendment.h"

#include <algorithm>

#include "bodies/joining.h"
#include "scene/writing.h"

namespace choron {
namespace {

void amend_body(const Body& old, const Body& body, std::vector<Command>& commands) {
    for (std::size_t i = 0; i < std::min(old.materials.size(), body.materials.size()); ++i) {
        if (old.materials[i] != body.materials[i])
            commands.emplace_back(SetMaterial{body.id, body.materials[i], i});
    }
    if (old.kind != body.kind || old.restitution != body.restitution)
        commands.emplace_back(SetKind{body.id, body.kind, body.restitution});
    if (old.friction != body.friction) commands.emplace_back(SetFriction{body.id, body.friction});
    if (old.look != body.look) commands.emplace_back(SetLook{body.id, body.look});
    if (old.name != body.name) commands.emplace_back(SetName{body.id, body.name});
}

bool is_same_joint(const Joint& a, const Joint& b) {
    return has_same_ends(a, b) && joint_keys(a) == joint_keys(b);
}

}  // namespace

BodyIds rearranged_bodies(const SetUp& from, const SetUp& to) {
    BodyIds ids;
    for (const auto& built : to.bodies) {
        const BuiltBody* old = from.find(built->entry.id);
        if (old == nullptr || old->layout != built->layout ||
            old->entry.saved != built->entry.saved)
            ids.push_back(built->entry.id);
    }
    return ids;
}

std::vector<Command> amendments(const State& from, const State& to, const BodyIds& replaced,
                                const State& source, bool ends_future) {
    std::vector<Command> commands;
    if (from.settings != to.settings) commands.emplace_back(SetSettings{to.settings});
    if (!replaced.empty() ||
        !std::ranges::equal(from.bodies, to.bodies, {}, &Body::id, &Body::id) ||
        !std::ranges::equal(from.joints, to.joints, is_same_joint)) {
        auto set_up = std::make_shared<State>(to);
        for (Body& body : set_up->bodies) {
            if (const Body* own = source.find_body(body.id)) body = *own;
        }
        if (source.joints.size() == to.joints.size()) set_up->joints = source.joints;
        commands.emplace_back(Rearrange{std::move(set_up), replaced, ends_future});
    }
    for (const Body& body : to.bodies) {
        if (const Body* old = from.find_body(body.id)) amend_body(*old, body, commands);
    }
    return commands;
}

State with_motion_of(const State& world, State set_up) {
    for (Body& body : set_up.bodies) {
        const Body* running = world.find_body(body.id);
        if (running == nullptr || running->pieces.size() != body.pieces.size()) continue;
        for (std::size_t i = 0; i < body.pieces.size(); ++i) {
            Piece& piece = body.pieces[i];
            const Piece& own = running->pieces[i];
            if (own.x().cols() != piece.x().cols()) continue;
            piece.x = own.x;
            piece.v = own.v;
            piece.pose = own.pose;
            for (PinnedVertex& held : piece.pinned) {
                if (body.pins[held.pin].time_moved == 0.0)
                    held.origin = piece.position(held.vertex);
            }
        }
        // A saved body's pins count their steps from the moment at which it was saved.
        for (std::size_t i = 0; i < std::min(body.pins.size(), running->pins.size()); ++i) {
            if (body.pins[i].time_moved == 0.0) continue;
            body.pins[i].start = running->pins[i].start;
            body.pins[i].stop = running->pins[i].stop;
        }
    }
    return set_up;
}

}  // namespace choron
