#include "physics/contact/indenter.h"

#include <algorithm>

namespace choron {

bool Indenter::advance() {
    if (steps_in == steps && wait != kUntilLetGo) is_leaving |= wait-- == 0;
    steps_in = is_leaving ? steps_in - 1 : std::min(steps, steps_in + 1);
    return steps_in >= 0;
}

// Each point is kept behind the ball's tangent hyperplane that faces it. One that starts inside is
// put out at twice the ball's speed, and not all at once.
std::vector<Link> IndenterContact::find(const Piece& piece, const Indenter& indenter,
                                        const Points& x) {
    const Solid& solid = *piece.solid;
    const auto [centre, radius] = indenter.ball();
    const double stride = indenter.full_depth / indenter.steps;
    const std::vector<bool> is_pinned = piece.pinned_flags();

    std::vector<Link> links;
    for (int i = 0; i < solid.contact_point_count(); ++i) {
        const BlendView point = solid.contact_point(i);
        const Vec4 arm = point.at(piece.x) - centre;
        const double reach = (point.at(x) - point.at(piece.x)).norm() + 0.1 * solid.cell_size;
        if (arm.norm() > radius + reach || arm.isZero(0.0) || is_pinned[main_vertex(point)])
            continue;
        const Vec4 normal = arm.normalized();
        const auto last = std::ranges::find(piece.indenter_forces, i, &ContactForce::point);
        const double push = last == piece.indenter_forces.end() ? 0.0 : last->force.norm();
        points_.push_back(i);
        links.push_back({.point = point,
                         .anchor = centre + std::min(radius, arm.norm() + 2.0 * stride) * normal,
                         .normal = normal,
                         .force = push * normal});
    }
    return links;
}

std::vector<ContactForce> IndenterContact::forces(std::span<const Link> links) const {
    std::vector<ContactForce> result;
    for (std::size_t i = 0; i < points_.size(); ++i) {
        if (links[i].pushes()) result.push_back({points_[i], links[i].force});
    }
    return result;
}

}  // namespace choron
