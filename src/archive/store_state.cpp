#include <algorithm>
#include <cmath>

#include "archive/store.h"

namespace choron {
namespace {

bool is_within(int index, std::ptrdiff_t count) {
    return index >= 0 && index < count;
}

bool is_sound(const RigidPose& pose) {
    return (pose.rotation.transpose() * pose.rotation).isIdentity(1e-6) &&
           std::isfinite(pose.pivot.sum() + pose.position.sum() + pose.velocity.sum() +
                         pose.spin.sum());
}

bool has_vertex_motion(const Piece& piece) {
    const int vertices = piece.solid->mesh.vertex_count();
    return piece.x().cols() == vertices && piece.v().cols() == vertices;
}

/// Whether its indices can be followed.
bool is_consistent(const Piece& piece, const Body& body) {
    const Solid& solid = *piece.solid;
    const int vertices = solid.mesh.vertex_count();
    const auto is_sound_pin = [&](const PinnedVertex& held) {
        return is_within(held.vertex, vertices) && is_within(held.pin, std::ssize(body.pins));
    };
    const auto is_sound_tag = [&](const CutMesh::Tag& tag) {
        return is_within(tag.material, std::ssize(body.materials));
    };
    const auto has_volume = [](const CutMesh::Tag& tag) { return std::isnormal(tag.volume); };
    return std::ranges::all_of(piece.pinned, is_sound_pin) &&
           std::ranges::all_of(solid.tags, has_volume) && std::isnormal(solid.rest_volume) &&
           (!piece.plastic || piece.plastic->size() == solid.tags.size()) &&
           (!piece.pose ||
            (body.kind != Kind::kSoft && piece.x().size() == 0 && is_sound(*piece.pose))) &&
           std::ranges::all_of(solid.tags, is_sound_tag) &&
           std::ranges::all_of(solid.finest().tags, is_sound_tag) &&
           std::ranges::all_of(piece.incisions, [&](const auto& entry) {
               return std::ssize(entry.second.traces) == solid.finest().mesh.vertex_count();
           });
}

bool is_consistent(const Grab& grab, State& state) {
    const Body* body = state.find_body(grab.body);
    if (body == nullptr) return false;
    const auto piece = std::ranges::find(body->pieces, grab.piece, &Piece::id);
    return piece != body->pieces.end() && body->kind != Kind::kStatic &&
           std::ranges::all_of(grab.weights.terms, [&](const VertexWeight& term) {
               return is_within(term.vertex, piece->solid->mesh.vertex_count());
           });
}

}  // namespace

static void store(Archive& archive, Box& box) {
    archive(box.min, box.max);
}

static void store(Archive& archive, Settings& settings) {
    archive(settings.gravity, settings.time_step, settings.iterations);
    store_choice(archive, settings.solver, kSolverNames.size());
    archive(settings.damping, settings.floor, settings.friction, settings.walls, settings.contact);
    archive.require(settings.time_step > 0.0);
}

static void store(Archive& archive, ModelParameters::OgdenTerm& term) {
    archive(term.exponent, term.weight);
}

void store(Archive& archive, Material& material) {
    store_choice(archive, material.model, kModelNames.size());
    archive(material.density, material.young, material.poisson, material.bending,
            material.tear_stretch);
    ModelParameters& more = material.parameters;
    if (material.model == Model::kSethHill) archive(more.exponent);
    if (material.model == Model::kHill)
        store_choice(archive, more.strain, kStrainMeasureNames.size());
    if (material.model == Model::kSts) archive(more.stiffening);
    if (material.model == Model::kOgden) archive(more.terms);
    if (material.model == Model::kMooneyRivlin) archive(more.pair_share);
    if (material.model == Model::kSpline) {
        archive(more.f, more.g, more.h);
        archive.require(more.f.size() >= 2 && more.g.size() != 1 && more.h.size() >= 2);
    }
    archive(material.mass_damping, material.stiffness_damping, material.region);
    if (archive.version() >= 6)
        archive(material.yield_strain, material.hardening, material.restitution);
}

static void store(Archive& archive, Look& look) {
    store_choice(archive, look.pattern, kPatternNames.size());
    archive(look.colour, look.accent);
    store_choice(archive, look.finish, kFinishNames.size());
    if (archive.version() >= 6) archive(look.is_hidden);
}

static void store(Archive& archive, Paint& paint) {
    archive(paint.size, paint.voxels, paint.centre, paint.spacing, paint.growth, paint.twist,
            paint.is_revolved);
    archive.require(std::ranges::min(paint.size) > 0 &&
                    std::ranges::max(paint.size) <= Paint::kMostSide);
    archive.require(std::ssize(paint.voxels) ==
                    long{paint.size[0]} * paint.size[1] * paint.size[2]);
}

void store(Archive& archive, Scalpel& scalpel) {
    archive(scalpel.normal, scalpel.path, scalpel.steps, scalpel.radius, scalpel.part,
            scalpel.steps_taken);
    archive.require(scalpel.path.size() >= 2 && scalpel.steps_taken < scalpel.steps);
}

void store(Archive& archive, Indenter& indenter) {
    archive(indenter.tip, indenter.direction, indenter.radius, indenter.full_depth, indenter.steps,
            indenter.wait, indenter.steps_in, indenter.is_leaving, indenter.force);
    archive.require(indenter.steps > 0);
}

static void store(Archive& archive, Pin& pin) {
    archive(pin.velocity, pin.spin, pin.centre, pin.start, pin.stop, pin.time_moved);
}

static void store(Archive& archive, PinnedVertex& held) {
    archive(held.vertex, held.pin, held.origin);
}

static void store(Archive& archive, RigidPose& pose) {
    archive(pose.pivot, pose.rotation, pose.position, pose.velocity, pose.spin);
}

static void store(Archive& archive, Incision::Trace& trace) {
    archive(trace.level, trace.distance, trace.ahead, trace.since_start, trace.is_settled);
}

static void store(Archive& archive, Incision& incision) {
    archive(incision.cut, incision.traces);
}

static void store(Archive& archive, PlasticStrain& strain) {
    archive.bytes(strain.inverse.data(), sizeof strain.inverse);
    archive(strain.accumulated);
    archive.require(std::isfinite(strain.inverse.sum() + strain.accumulated));
}

static void store(Archive& archive, Crack& crack) {
    archive(crack.cut, crack.origin, crack.normal);
}

/// Passes over a list of version 5's warm starts, which name the parts of another narrow phase.
static void skip_list(Archive& archive, std::size_t item_size) {
    std::string items(archive.count(0, item_size) * item_size, '\0');
    archive.bytes(items.data(), items.size());
}

static void store(Archive& archive, Piece& piece) {
    if (archive.version() >= 6) {
        archive(piece.id, piece.solid, piece.x, piece.v, piece.pose, piece.pinned, piece.cuts,
                piece.incisions, piece.crack, piece.calm_until, piece.cache);
        store_if_any(archive, piece.plastic);
        return;
    }
    constexpr std::size_t kForceSize = 36;
    constexpr std::size_t kContactSize = 56;
    std::array<char, 16> counters{};
    archive(piece.id, piece.solid, piece.x, piece.v, piece.pinned);
    skip_list(archive, kForceSize);
    archive(piece.cuts, piece.incisions, piece.crack, piece.calm_until);
    skip_list(archive, kForceSize);
    skip_list(archive, kContactSize);
    archive(counters);
}

void store(Archive& archive, Body& body) {
    archive(body.id, body.name, body.materials, body.look, body.rest_box, body.pins, body.pieces,
            body.next_piece_id, body.next_vertex_id);
    store_choice(archive, body.kind, kKindNames.size());
    if (archive.version() >= 6) {
        archive(body.restitution, body.is_half_space, body.friction);
        store_if_any(archive, body.paint);
    } else {
        archive(body.restitution.emplace(), body.is_half_space);
    }
    if (!archive.is_reading()) return;
    for (Piece& piece : body.pieces) {
        // Version 5 has the vertices of rigid pieces too.
        if (archive.version() >= 6 || body.kind == Kind::kSoft || !has_vertex_motion(piece))
            continue;
        piece.pose = RigidPose::fit(piece.solid->mesh.vertices, piece.x(), piece.v());
        piece.x = piece.v = Points();
    }
    archive.require(body.friction.value_or(0.0) >= 0.0);
    archive.require(!body.is_half_space || body.kind == Kind::kStatic);
    archive.require(!body.materials.empty());
    for (const Piece& piece : body.pieces) archive.require(is_consistent(piece, body));
}

static void store(Archive& archive, Grab& grab) {
    archive(grab.body, grab.piece, grab.rest_point, grab.weights.terms, grab.force, grab.hand,
            grab.goal, grab.steps_to_goal, grab.lets_go_at_goal, grab.attitude);
}

static void store(Archive& archive, State::Checkpoint& undo) {
    archive(undo.bodies, undo.stroke);
    if (archive.version() >= 6) archive(undo.joints);
    archive.require(has_motion(*undo.bodies) &&
                    std::ranges::is_sorted(*undo.bodies, {}, &Body::id));
}

void store(Archive& archive, State& state) {
    archive(state.settings, state.step, state.time, state.recoveries, state.bodies,
            state.next_body_id, state.grabs, state.scalpels, state.last_scalpel, state.history,
            state.indenter, state.future);
    if (archive.version() >= 6) archive(state.joints);
    archive.require(std::ranges::is_sorted(state.bodies, {}, &Body::id));
    for (const auto& [id, grab] : state.grabs) archive.require(is_consistent(grab, state));
}

bool has_motion(const std::vector<Body>& bodies) {
    return std::ranges::all_of(bodies, [](const Body& body) {
        return std::ranges::all_of(body.pieces, [&](const Piece& piece) {
            return body.kind == Kind::kSoft ? has_vertex_motion(piece) : piece.pose.has_value();
        });
    });
}

}  // namespace choron
