// What experiments need: setting the state, pushing, and reading what goes on inside.

#include "api/inner.h"
#include "bodies/affine_fragment.h"
#include "bodies/caged.h"
#include "bodies/inertia.h"
#include "bodies/rigid_motion.h"
#include "bodies/sleep.h"
#include "editing/modes.h"
#include "math/decompositions.h"

namespace choron::api {
namespace {

/// For the vertices that are simulated. An affine fragment takes the least-squares affine field,
/// whose gradient is (sum of u r^T) (sum of r r^T)^-1, with r measured from the mean rest position.
Points checked_field(std::string_view name, const std::vector<Vector>& values,
                     const choron::Piece& piece) {
    const Solid& solid = *piece.solid;
    const Points& rest = (solid.is_affine() ? solid.finest() : solid).mesh.vertices;
    if (std::ssize(values) != rest.cols())
        throw Error(fmt::format("the piece has {} vertices, but there are {} {}", rest.cols(),
                                values.size(), name));
    Points field(4, rest.cols());
    for (int i = 0; i < field.cols(); ++i) field.col(i) = checked_point("a coordinate", values[i]);
    if (!solid.is_affine()) return field;
    const Vec4 centre = rest.rowwise().mean();
    const Points arms = rest.colwise() - centre;
    const Mat4 gradient =
        field.lazyProduct(arms.transpose()) * Mat4(arms.lazyProduct(arms.transpose())).inverse();
    return gradient.lazyProduct(solid.mesh.vertices.colwise() - centre).colwise() +
           Vec4(field.rowwise().mean());
}

/// Gives a piece the part of a point's impulse J that does not move it as a whole. With the grab
/// weights w, dv_i = w_i J / m_i - J / M; for a rigid piece, d(spin) = I^-1 (r ^ J).
void add_internal_impulse(const choron::Body& body, choron::Piece& piece, const Vec4& rest_point,
                          const Vec4& impulse) {
    const Eigen::VectorXd masses = lumped_masses(*piece.solid, body.materials);
    if (std::optional<RigidPose>& pose = piece.pose) {
        const Inertia inertia(*piece.solid, body.materials);
        pose = pose->about(inertia.centre());
        pose->spin += inertia.tensors(pose->rotation).second *
                      wedge(Vec4(pose->at(rest_point) - pose->position), impulse);
    } else if (const std::optional<Grab> grab =
                   Grab::take(body, std::span(&piece, 1), rest_point)) {
        for (const auto [vertex, weight] : grab->weights.terms)
            piece.v.edit().col(vertex) += weight / masses[vertex] * impulse;
        piece.v.edit().colwise() -= impulse / masses.sum();
    }
}

double mass_of(const choron::Body& body, const choron::Piece& piece) {
    return lumped_masses(*piece.solid, body.materials).sum();
}

}  // namespace

void World::Inner::step() {
    std::erase_if(forces, [](const AppliedForce& applied) { return applied.steps == 0; });
    for (AppliedForce& applied : forces) {
        --applied.steps;
        choron::Body* const owner = state().find_body(applied.target.body);
        if (owner == nullptr) continue;
        const auto own = std::ranges::find(owner->pieces, applied.target.piece, &choron::Piece::id);
        if (own == owner->pieces.end()) continue;
        wake(*own);
        own->acceleration += applied.force / mass_of(*owner, *own);
        if (applied.rest_point)
            add_internal_impulse(*owner, *own, *applied.rest_point,
                                 state().settings.time_step * applied.force);
    }
    simulation.step();
    if (recorder) recorder->add(RecordedStep::of(simulation));
}

void World::set_positions(BodyId body, const std::vector<Vector>& positions, int piece) {
    choron::Piece& own = inner_->piece(body, piece);
    own.set_motion(checked_field("positions", positions, own), own.velocities());
    release_contacts(inner_->state(),
                     [&](ColliderId id) { return id == ColliderId{body, own.id}; });
    wake(own);
    own.cache.leeway = 0.0;
}

void World::set_velocities(BodyId body, const std::vector<Vector>& velocities, int piece) {
    choron::Piece& own = inner_->piece(body, piece);
    own.set_motion(own.positions(), checked_field("velocities", velocities, own));
    wake(own);
}

void World::apply_force(BodyId body, const Vector& force, const std::optional<Vector>& point,
                        int steps) {
    const choron::Body& owner = inner_->body(body);
    for (const double part : force) require_within("a force", part, {-1e18, 1e18});
    require_within("the number of steps", steps, {1.0, kStep.max});
    if (owner.kind == Kind::kStatic)
        throw Error(fmt::format("{} is static, so no force moves it", owner.name));
    if (point) {
        if (const auto nearest =
                Grab::take_nearest(std::span(&owner, 1), checked_point("a coordinate", *point)))
            inner_->forces.push_back(
                {{body, nearest->piece}, Vec4(force.data()), nearest->rest_point, steps});
        return;
    }
    double mass = 0.0;
    for (const choron::Piece& piece : owner.pieces) mass += mass_of(owner, piece);
    for (const choron::Piece& piece : owner.pieces)
        inner_->forces.push_back({{body, piece.id},
                                  mass_of(owner, piece) / mass * Vec4(force.data()),
                                  std::nullopt,
                                  steps});
}

std::vector<Contact> World::contacts() const {
    std::vector<Contact> all;
    for (const choron::Body& body : inner_->state().bodies) {
        for (const choron::Piece& piece : body.pieces) {
            for (const CachedContact& own : piece.cache.contacts) {
                if (own.is_touch())
                    all.push_back({{body.id, std::max(kNoBody, own.other.body)},
                                   plain(own.position),
                                   plain(own.normal),
                                   plain(own.force)});
            }
        }
    }
    return all;
}

std::vector<Vector> World::stretches(BodyId body, int piece) const {
    const choron::Piece own = unreduced(inner_->piece(body, piece));
    const Solid& solid = *own.solid;
    const Points x = own.positions();
    std::vector<Vector> all(solid.mesh.elements.size());
    for (int e = 0; Vector & values : all) {
        const Mat4 F =
            x(Eigen::all, solid.mesh.elements[e]).lazyProduct(solid.shape_gradients(e).transpose());
        values = plain(signed_svd(F).s);
        if (solid.is_sheet()) values[3] = 1.0;
        ++e;
    }
    return all;
}

Modes World::modes(BodyId body, int count, int piece) const {
    require_within("the number of modes", count, {1, choron::Modes::kMost});
    const choron::Piece& own = inner_->piece(body, piece);
    const choron::Modes found =
        guarded([&] { return choron::Modes::of(inner_->body(body), own, count); });
    Modes modes;
    for (int i = 0; i < std::min(count, found.count()); ++i) {
        const Points shape = found.shapes.col(i).reshaped(4, found.shapes.rows() / 4);
        modes.eigenvalues.push_back(found.eigenvalues[i]);
        modes.shapes.push_back(
            plain_points(own.solid->is_affine() ? own.solid->at_finest(shape) : shape));
    }
    return modes;
}

}  // namespace choron::api
