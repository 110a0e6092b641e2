#include <algorithm>
#include <cmath>
#include <map>

#include "bodies/joining.h"
#include "bodies/rigid_motion.h"
#include "cutting/tools.h"
#include "document/edits.h"
#include "scene/reading/table.h"
#include "scene/save.h"
#include "world/measures.h"

namespace choron {
namespace {

/// A world that is kept whole is to look the same.
constexpr double kUnseenDeformation = 0.02;

/// Whether numbers can still say what it is: it has not been cut or dented, and no pin has moved.
bool is_intact(const Body& body, const Body& original) {
    const auto is_whole = [](const Piece& piece, const Piece& old) {
        return !piece.plastic && piece.solid->rest_volume == old.solid->rest_volume &&
               piece.solid->finest().mesh.vertex_count() ==
                   old.solid->finest().mesh.vertex_count() &&
               piece.pinned.size() == old.pinned.size();
    };
    return !body.pieces.empty() && std::ranges::equal(body.pieces, original.pieces, is_whole) &&
           std::ranges::all_of(body.pins, [](const Pin& pin) {
               return pin.time_moved == 0.0 || (pin.velocity.isZero(0.0) && pin.spin.isZero(0.0));
           });
}

struct RigidFit {
    Frame placement;
    double deformation;  ///< the furthest that a vertex is from there, over the body's size
};

/// Of an intact body's rest shape. What is pinned keeps its place.
RigidFit best_fit(const Body& body) {
    const Piece& first = body.pieces.front();
    const Points& rest = first.solid->mesh.vertices;
    RigidFit fit{first.pose ? first.pose->frame() : Frame(), 0.0};
    if (!first.pose) {
        Eigen::VectorXd weights = lumped_masses(*first.solid, body.materials).normalized();
        for (const PinnedVertex& held : first.pinned) weights[held.vertex] = 1e6;
        weights /= weights.sum();
        const Mat4 rotation = best_turn(rest, first.x(), weights);
        fit.placement = {rotation, first.x() * weights - rotation * (rest * weights)};
    }
    for (const Piece& piece : body.pieces) {
        Points x = piece.solid->mesh.vertices;
        fit.placement.move(x);
        fit.deformation =
            std::max(fit.deformation, (x - piece.positions()).colwise().norm().maxCoeff());
    }
    fit.deformation /= scale_of(body);
    return fit;
}

bool is_where_it_started(const Body& body, const Body& original) {
    return std::ranges::equal(
        body.pieces, original.pieces, [](const Piece& piece, const Piece& old) {
            return piece.solid == old.solid && piece.pinned.size() == old.pinned.size() &&
                   piece.positions() == old.positions();
        });
}

void make_saved(SceneText::Entry& entry, const Body& body, const State& world) {
    auto saved = std::make_shared<Body>(counting_from(body, world));
    for (Piece& piece : saved->pieces) piece.cache.contacts.clear();
    entry.saved = std::move(saved);
    for (const char* key : {"position", "rotation", "velocity", "spin", "stretch", "pin", "region"})
        entry.table.erase(key);
    entry.table.set("shape", R"({ type = "saved", path = "", index = 0 })");
}

/// The bodies, and all that joints lead to from them without going through a static one.
BodyIds articulation_of(BodyIds bodies, const State& world) {
    std::multimap<BodyId, BodyId> neighbours;
    for (const Joint& joint : world.joints) {
        if (joint.is_broken) continue;
        for (const int side : {0, 1})
            neighbours.emplace(joint.ends[side].body, joint.ends[1 - side].body);
    }
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        for (auto [edge, end] = neighbours.equal_range(bodies[i]); edge != end; ++edge) {
            const Body* other = world.find_body(edge->second);
            if (other != nullptr && other->kind != Kind::kStatic &&
                std::ranges::count(bodies, other->id) == 0)
                bodies.push_back(other->id);
        }
    }
    return bodies;
}

/// Where each body that has been taken over now starts. That of a saved one is empty.
using Placements = std::map<BodyId, std::optional<Frame>>;

/// Empty unless a person could have written where its ends are.
std::optional<JointFrames> readable_frames(const Joint& joint, const State& world,
                                           const Placements& placements) {
    std::optional<JointFrames> frames = frames_of(joint, world);
    if (!frames || (!joint.is_strand() && joint.ends[0].grip && joint.ends[1].grip))
        return std::nullopt;
    for (const int side : {0, 1}) {
        const JointEnd& end = joint.ends[side];
        const auto found = placements.find(end.body);
        if (found == placements.end()) continue;
        const std::optional<Frame>& placement = found->second;
        if (!placement) return std::nullopt;
        (*frames)[side] = {placement->rotation * end.rest.axes, *placement * end.rest.origin};
    }
    return frames;
}

void restate_joints(Transaction& edit, const State& world, const BodyIds& bodies,
                    const Placements& placements) {
    const std::vector<SceneText::Entry*> entries = edit.text.list("joint");
    if (entries.size() != world.joints.size()) return;
    std::vector<SceneText::Entry*> broken;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        Joint joint = world.joints[i];
        const auto has_end_among = [&](const auto& is_among) {
            return is_among(joint.ends[0].body) || is_among(joint.ends[1].body);
        };
        if (joint.is_broken) {
            if (has_end_among([&](BodyId id) { return std::ranges::count(bodies, id) > 0; }))
                broken.push_back(entries[i]);
        } else if (!has_end_among([&](BodyId id) { return placements.contains(id); })) {
            continue;
        } else if (const auto frames = readable_frames(joint, world, placements)) {
            if (auto& limits = joint.limits)
                limits = {std::min(0.0, (*limits)[0] - joint.travel),
                          std::max(0.0, (*limits)[1] - joint.travel)};
            set_joint(edit, i, joint, frames);
        } else {
            for (const char* key : {"at", "to", "axis", "plane"}) entries[i]->table.erase(key);
            if (joint.is_strand()) entries[i]->table.set("length", fmt::to_string(joint.length));
            entries[i]->table.set("saved", toml_saved_ends(joint));
        }
    }
    edit.text.remove(broken);
}

void write_motion(TableText& table, const Body& body) {
    const Piece& piece = body.pieces.front();
    const BodyMeasures measures = measure(body);
    const RigidPose pose = piece.pose.value_or(
        RigidPose::fit(piece.solid->mesh.vertices, piece.positions(), piece.velocities()));
    const double speed = 100.0 * scale_of(body);
    const std::string velocity = tidy_list(pose.velocity_at(measures.centre), speed);
    const std::string spin =
        toml_spin(pose.spin.unaryExpr([](double rate) { return tidied(rate, 100.0); }));
    velocity == "[0, 0, 0, 0]" ? table.erase("velocity") : table.set("velocity", velocity);
    spin == "{}" ? table.erase("spin") : table.set("spin", spin);
}

}  // namespace

void restate(Transaction& edit, const BodyIds& bodies, const State& world, double tolerance) {
    const auto before = edit.built();
    const BodyIds taken = articulation_of(bodies, world);
    Placements placements;
    for (const BodyId id : taken) {
        const Body* body = world.find_body(id);
        const BuiltBody& built = before->built(id);
        if (body == nullptr || is_where_it_started(*body, built.body)) continue;
        edit.restated.push_back(id);
        SceneText::Entry& entry = edit.text.body(id);
        if (!entry.saved && is_intact(*body, built.body)) {
            const auto [placement, deformation] = best_fit(*body);
            if (deformation <= (body->pieces.size() == 1 ? tolerance : kUnseenDeformation)) {
                entry.table.erase("stretch");
                write_moved(entry.table, built.spec, placement * built.spec.placement.inverse(),
                            scale_of(*body));
                placements[id] = placement;
                continue;
            }
        }
        make_saved(entry, *body, world);
        placements[id] = std::nullopt;
    }
    restate_joints(edit, world, taken, placements);
}

void restate_world(Transaction& edit, const State& world) {
    const auto before = edit.built();
    BodyIds all;
    for (const Body& body : before->scene.start.bodies) all.push_back(body.id);
    restate(edit, all, world, kUnseenDeformation);
    for (const BodyId id : edit.restated) {
        SceneText::Entry& entry = edit.text.body(id);
        if (!entry.saved) write_motion(entry.table, *world.find_body(id));
    }

    std::vector<SceneText::Entry*> past;
    for (SceneText::Entry* event : edit.text.list("event")) {
        int step = 0;
        Table::parse("step = " + event->table.value("step").value_or("0"), edit.text.file())
            .read("step", step, kStep);
        if (step < world.step) past.push_back(event);
        if (step >= world.step && world.step > 0)
            event->table.set("step", std::to_string(step - world.step));
    }
    edit.text.remove(past);
}

Vec4 point_in_set_up(const SetUp& set_up, BodyId body, const Vec4& rest_point) {
    const Foothold held = nearest_at_rest(set_up.body(body).pieces, rest_point);
    if (held.piece == nullptr) throw Error("that body has been erased");
    return held.nearest.point.at(held.piece->positions());
}

void add_pin(Transaction& edit, BodyId body, Ball ball) {
    const auto before = edit.built();
    double nearest = std::numeric_limits<double>::infinity();
    for (const Piece& piece : before->body(body).pieces) {
        const Points x = piece.solid->at_finest(piece.positions());
        for (int vertex = 0; vertex < x.cols(); ++vertex) {
            if (piece.solid->finest().is_inside(vertex))
                nearest = std::min(nearest, (x.col(vertex) - ball.centre).norm());
        }
    }
    ball.radius = std::max(ball.radius, 1.1 * nearest);
    const double scale = 1e4 * ball.radius;
    edit.text.body(body).table.append(
        "pin", as_inline_table({{"centre", tidy_list(ball.centre, scale)},
                                {"radius", fmt::to_string(tidied(ball.radius, scale))}}));
}

// A ball's pin goes whole. No table can say what is left of any other that is only partly freed.
void remove_pins(Transaction& edit, BodyId body, const Ball& ball) {
    const auto before = edit.built();
    const BuiltBody& built = before->built(body);
    State freed{.bodies = {before->body(body)}};
    if (!unpin(freed, ball)) return;
    const auto counts = [](const Body& own) {
        std::vector<int> held(own.pins.size());
        for (const Piece& piece : own.pieces) {
            for (const PinnedVertex& vertex : piece.pinned) ++held[vertex.pin];
        }
        return held;
    };
    const std::vector<int> old = counts(built.body);
    const std::vector<int> left = counts(freed.bodies.front());
    const std::size_t first = old.size() - built.spec.pins.size();
    SceneText::Entry& entry = edit.text.body(body);
    const std::vector<std::string> paths = entry.table.tables("pin");
    for (std::size_t pin = old.size(); pin-- > 0;) {
        if (left[pin] == old[pin] && (old[pin] > 0 || pin < first)) continue;
        if (pin < first || (left[pin] > 0 && !built.spec.pins[pin - first].ball))
            return make_saved(entry, freed.bodies.front(), freed);
        entry.table.erase(paths[pin - first]);
    }
    if (entry.table.tables("pin").empty()) entry.table.erase("pin");
}

}  // namespace choron
