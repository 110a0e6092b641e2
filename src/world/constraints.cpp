#include "world/constraints.h"

#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"

namespace choron {
namespace {

/// One body's own holds against all that has none. Two meet at their geometric mean.
double friction_between(std::array<const Body*, 2> owners, const Settings& settings) {
    const auto own = [&](int side) {
        return owners[side] != nullptr ? owners[side]->friction : std::nullopt;
    };
    const std::optional<double> first = own(0);
    const std::optional<double> second = own(1);
    if (first && second) return std::sqrt(*first * *second);
    return first.value_or(second.value_or(settings.friction));
}

/// A turning piece's point leaves its tangent. An equality that ignored that would always lag.
Constraint rigid_equality(RigidStep& body, const Vec4& position, const Vec4& target) {
    return {.anchors = {body.anchor(position, {}), Anchor{.position = target}},
            .offset = position - target,
            .curvature = body.curvature_at(position),
            .slop = kSlop * body.radius()};
}

/// Stages would let the spring ring. It gets the damper that a whole step has by itself, whose
/// force is the spring's for the error's change in a step.
Constraint soft_grab_constraint(const Grab& grab, SoftStep& body, const Settings& settings,
                                double time_step) {
    const double h = settings.time_step;
    const Anchor held = body.broad_anchor({grab.weights.terms});
    Constraint constraint{.anchors = {held, Anchor{.position = grab.hand}},
                          .offset = held.position - grab.hand,
                          .force = grab.force,
                          .compliance = h * h / body.system().mass(),
                          .slop = kSlop * body.piece().solid->size};
    if (body.stage() == TimeStage::kWhole) return constraint;
    const double spring_share = time_step / (time_step + h);
    constraint.offset = spring_share * (constraint.offset + grab.last_move);
    constraint.drift = -grab.last_move / h;
    constraint.compliance *= spring_share;
    return constraint;
}

}  // namespace

ContactTerms::ContactTerms(const ContactPair& pair, std::array<const Body*, 2> owners,
                           std::array<SolverBody*, 2> its_bodies, const Settings& settings)
    : bodies(its_bodies),
      friction(pair.second->id.body == ColliderId::kIndenter ? 0.0
                                                             : friction_between(owners, settings)),
      slop(pair.slop()) {
    if (pair.second->id.body == ColliderId::kIndenter) return;
    for (const Body* owner : owners) {
        if (owner != nullptr && owner->kind == (pair.is_soft() ? Kind::kSoft : Kind::kRigid))
            restitution = std::max(restitution, owner->bounciness());
    }
}

Constraint ContactTerms::constraint(const ContactPair& pair, const ContactPoint& point) const {
    const auto anchor = [&](int side) {
        if (bodies[side] == nullptr) return Anchor{.position = point.positions[side]};
        return bodies[side]->anchor(point.positions[side], {point.embedded[side].terms});
    };
    return {.anchors = {anchor(0), anchor(1)},
            .offset = point.gap * point.normal + point.approach,
            .drift = bodies[1] == nullptr ? Vec4(-pair.second->velocity_at(point.positions[1]))
                                          : Vec4::Zero(),
            .normal = point.normal,
            .force = point.force,
            .friction = point.features.second == Features::kBuried ? 0.0 : friction,
            .restitution = restitution,
            .slop = slop};
}

Constraint grab_constraint(const Grab& grab, SolverBody& body, const Settings& settings,
                           double time_step) {
    if (body.is_soft())
        return soft_grab_constraint(grab, static_cast<SoftStep&>(body), settings, time_step);
    auto& rigid = static_cast<RigidStep&>(body);
    Constraint constraint = rigid_equality(rigid, rigid.pose().at(grab.rest_point), grab.hand);
    constraint.compliance =
        body.inertial_compliance() * std::pow(settings.time_step / time_step, 2);
    constraint.force = grab.force;
    return constraint;
}

Constraint pin_constraint(const PinnedVertex& held, RigidStep& body, const State& state,
                          double time_step, double later) {
    const auto target = [&](double before_end) {
        Pin pin = body.body().pins[held.pin];
        if (pin.moves_in(state.step)) pin.time_moved -= before_end;
        return pin.placement() * held.origin;
    };
    const Piece& piece = body.piece();
    const Vec4 start = target(later + time_step);
    Constraint constraint =
        rigid_equality(body, body.pose().at(piece.solid->mesh.vertices.col(held.vertex)), start);
    constraint.drift = (start - target(later)) / time_step;
    constraint.is_joint = true;
    for (const CachedContact& old : piece.cache.contacts_with({ColliderId::kPins})) {
        if (old.features.first == held.vertex) constraint.force = old.force;
    }
    return constraint;
}

}  // namespace choron
