#include "physics/solver/mover.h"

#include <algorithm>

#include "physics/solver/island.h"

namespace choron {
namespace {

/// Contacts are modelled as giving at least this fraction of what the piece's inertia does, since
/// stiffer ones would be ill-conditioned. Each iteration then leaves this fraction of their error.
constexpr double kLeastDimple = 0.02;

}  // namespace

Mover::Mover(State& state, Body& body, Piece& piece)
    : body_(body), piece_(piece), settings_(state.settings), indenter_(state.indenter) {
    for (auto& [id, grab] : state.grabs) {
        if (grab.body == body.id && grab.piece == piece.id) grabs_.push_back(&grab);
    }
}

void Mover::advance() {
    Island{.members = {this}}.advance();
}

void Mover::attach(Contact& contact, int side) {
    contact.dimples[side] = dimple_at({contact.points[side].terms});
    ends_.emplace_back(&contact, side);
    has_converged_ = false;
}

double Mover::dimple_at(BlendView point) const {
    return std::max(kLeastDimple * inertial_compliance(), local_compliance(point));
}

void Mover::add_links(std::vector<Link> links) {
    for (Link& link : links) {
        link.dimple = dimple_at(link.point);
        links_.push_back(link);
    }
}

// The spring is as stiff as the piece's whole inertia, so a free piece follows within a few steps.
Link Mover::grab_link(const Grab& grab, double dimple) const {
    return {.point = {grab.handful.terms},
            .anchor = grab.hand,
            .give = inertial_compliance(),
            .dimple = dimple,
            .force = grab.force};
}

Points Mover::pinned_targets() const {
    std::vector<Frame> placements(body_.pins.size());
    std::ranges::transform(body_.pins, placements.begin(), &Pin::placement);
    Points targets(4, std::ssize(piece_.pinned));
    for (int i = 0; i < targets.cols(); ++i)
        targets.col(i) = placements[piece_.pinned[i].pin] * piece_.pinned[i].origin;
    return targets;
}

std::span<const Link> Mover::keep_forces() {
    if (diverged_) {
        for (Link& link : links_) link.force.setZero();
    }
    for (std::size_t i = 0; i < grabs_.size(); ++i) grabs_[i]->force = links_[i].force;
    const std::span<const Link> others = std::span(links_).subspan(grabs_.size());
    piece_.indenter_forces = dent_.forces(others);
    return others.subspan(dent_.size());
}

}  // namespace choron
