#include "snapshot/annotations.h"

#include <algorithm>

namespace choron {
namespace {

constexpr double kEarthsGravity = 9.81;

/// Where the centre of mass is, and its velocity.
Annotations::Arrow mean_motion(const Piece& piece, const Body& body) {
    Eigen::VectorXd shares = lumped_masses(*piece.solid, body.materials);
    shares /= shares.sum();
    if (!piece.pose) return {piece.x() * shares, piece.v() * shares};
    const Vec4 centre = piece.pose->at(piece.solid->mesh.vertices * shares);
    return {centre, piece.pose->velocity_at(centre)};
}

/// For each thing that the piece touches, the sum of the forces f, at sum(|f| x) / sum(|f|).
void add_resultants(const Piece& piece, const Vec4& gravity,
                    std::vector<Annotations::Arrow>& forces) {
    for (std::span rest(piece.cache.contacts); !rest.empty();) {
        const std::span pair = piece.cache.contacts_with(rest.front().other);
        rest = rest.subspan(pair.size());
        Vec4 force = Vec4::Zero();
        Vec4 weighted_sum = Vec4::Zero();
        double weight = 0.0;
        for (const CachedContact& contact : pair) {
            if (!contact.is_touch()) continue;
            force += contact.force;
            weighted_sum += contact.force.norm() * contact.position;
            weight += contact.force.norm();
        }
        if (weight > 0.0)
            forces.push_back(
                {weighted_sum / weight, force.dot(gravity) > 0.0 ? Vec4(-force) : force});
    }
}

bool is_traced(const Body& body) {
    return body.kind != Kind::kStatic && !body.look.is_hidden;
}

void add_velocities(const State& state, Annotations& annotations) {
    for (const Body& body : state.bodies) {
        if (!is_traced(body)) continue;
        for (const Piece& piece : body.pieces)
            annotations.velocities.push_back(mean_motion(piece, body));
    }
}

void add_forces(const State& state, Annotations& annotations) {
    double mass = 0.0;
    double width = 0.0;
    for (const Body& body : state.bodies) {
        if (is_traced(body)) width += body.rest_box.size().mean();
        for (const Piece& piece : body.pieces) {
            add_resultants(piece, state.settings.gravity, annotations.forces);
            if (is_traced(body)) mass += lumped_masses(*piece.solid, body.materials).sum();
        }
    }
    if (mass > 0.0) annotations.metres_per_newton = width / (kEarthsGravity * mass);
}

}  // namespace

void Trails::follow(const State& state) {
    if (std::exchange(time_, state.time) > state.time) trails_.clear();
    auto old = std::exchange(trails_, {});
    for (const Body& body : state.bodies) {
        if (!is_traced(body)) continue;
        for (const Piece& piece : body.pieces) {
            Trail& trail = trails_[{body.id, piece.id}] = std::move(old[{body.id, piece.id}]);
            std::erase_if(trail, [&](const auto& point) {
                return point.first >= time_ || point.first < time_ - kSeconds;
            });
            trail.emplace_back(time_, mean_motion(piece, body).from);
        }
    }
}

Annotations Trails::annotations(const State& state, Overlays overlays) const {
    Annotations annotations;
    if (overlays.has(Overlay::kTrails)) {
        for (const auto& [piece, trail] : trails_) {
            Points& points = annotations.trails.emplace_back(4, trail.size());
            for (int i = 0; i < points.cols(); ++i) points.col(i) = trail[i].second;
        }
    }
    if (overlays.has(Overlay::kVelocities)) add_velocities(state, annotations);
    if (overlays.has(Overlay::kLabels)) {
        for (const Body& body : state.bodies) annotations.labels.emplace_back(body.id, body.name);
    }
    if (overlays.has(Overlay::kForces)) add_forces(state, annotations);
    return annotations;
}

}  // namespace choron
