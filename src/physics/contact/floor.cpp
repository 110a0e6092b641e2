#include "physics/contact/floor.h"

#include <algorithm>
#include <limits>

namespace choron {
namespace {

/// What starts below the floor rises by this fraction of its piece's size each second, where
/// putting it right in one step would throw it into the sky.
constexpr double kRiseRate = 0.4;

}  // namespace

FloorContact::FloorContact(const Piece& piece, const Settings& settings)
    : piece_(piece), settings_(settings) {
    if (!settings.floor) return;
    std::vector<bool> is_pinned(piece.x.cols());
    for (const PinnedVertex& pinned : piece.pinned) is_pinned[pinned.vertex] = true;

    const double rise = kRiseRate * piece.solid->size * settings.time_step;
    for (const Blend& point : piece.solid->contact_points) {
        const bool is_held = std::ranges::all_of(
            point.terms, [&](const Blend::Term& term) { return is_pinned[term.vertex]; });
        lowest_.push_back(is_held ? -std::numeric_limits<double>::infinity()
                                  : std::min(*settings.floor, point.at(piece.x).y() + rise));
    }
    is_linked_.resize(lowest_.size());
}

Link FloorContact::link(int point) {
    is_linked_[point] = true;
    const Blend& blend = piece_.solid->contact_points[point];
    Vec4 anchor = blend.at(piece_.x);
    anchor.y() = lowest_[point];
    return {
        .point = &blend, .anchor = anchor, .normal = Vec4::UnitY(), .friction = settings_.friction};
}

std::vector<Link> FloorContact::resume() {
    if (!settings_.floor) return {};
    std::vector<Link> links;
    for (const auto& [point, force] : piece_.contact_forces) {
        links.push_back(link(point));
        links.back().force = force;
    }
    return links;
}

std::vector<Link> FloorContact::find(const Points& x, const Points& move) {
    if (!settings_.floor || (x + move).row(1).minCoeff() > *settings_.floor) return {};
    std::vector<double> clearances(lowest_.size());
    double depth = -1.0;
    for (std::size_t i = 0; i < lowest_.size(); ++i) {
        const Blend& point = piece_.solid->contact_points[i];
        clearances[i] = point.at(x).y() + point.at(move).y() - lowest_[i];
        depth = std::max(depth, -clearances[i]);
    }
    // Lifting the deepest point may tip others down, by about as much.
    std::vector<Link> links;
    for (int i = 0; depth >= 0.0 && i < std::ssize(lowest_); ++i) {
        if (!is_linked_[i] && clearances[i] <= depth) links.push_back(link(i));
    }
    return links;
}

std::vector<ContactForce> FloorContact::forces(const std::vector<Link>& links) const {
    std::vector<ContactForce> result;
    for (const Link& link : links) {
        if (link.force.dot(link.normal) <= 0.0) continue;
        const auto point = link.point - piece_.solid->contact_points.data();
        result.push_back({static_cast<int>(point), link.force});
    }
    return result;
}

}  // namespace choron
