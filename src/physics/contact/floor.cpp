#include "physics/contact/floor.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace choron {
namespace {

/// What starts below the floor rises by this fraction of its piece's size each second, where
/// putting it right in one step would throw it into the sky.
constexpr double kRiseRate = 0.4;

/// Of the points that ride mostly on one vertex, another is linked only if it is lower than those
/// that are by this many cells. A cut face has far more points than it has ways to move.
constexpr double kLowerByCells = 1e-3;

constexpr double kNever = std::numeric_limits<double>::infinity();

double height_of(BlendView point, const Eigen::VectorXd& heights) {
    double sum = 0.0;
    for (const auto [vertex, weight] : point.terms) sum += weight * heights[vertex];
    return sum;
}

}  // namespace

FloorContact::FloorContact(const Piece& piece, const Settings& settings)
    : piece_(piece), settings_(settings), is_pinned_(piece.pinned_flags()) {}

/// How low a point may be at the end of the step. One that rides on a pin has no limit.
double FloorContact::lowest(int point, double floor) const {
    const BlendView blend = piece_.solid->contact_point(point);
    if (is_pinned_[main_vertex(blend)]) return -kNever;
    return std::min(floor,
                    blend.at(piece_.x).y() + kRiseRate * piece_.solid->size * settings_.time_step);
}

/// Makes sure that `near_` has all the points that began the step this close to the floor.
void FloorContact::watch(double height, double floor) {
    if (height <= watched_height_) return;
    watched_height_ = 2.0 * height + 0.01 * piece_.solid->cell_size;
    const Eigen::VectorXd heights = piece_.x.row(1);
    near_.clear();
    for (int i = 0; i < piece_.solid->contact_point_count(); ++i) {
        const BlendView point = piece_.solid->contact_point(i);
        if (height_of(point, heights) <= floor + watched_height_)
            near_.push_back({i, main_vertex(point), lowest(i, floor)});
    }
}

Link FloorContact::link(const Candidate& candidate) {
    linked_.push_back(candidate);
    const BlendView blend = piece_.solid->contact_point(candidate.point);
    Vec4 anchor = blend.at(piece_.x);
    anchor.y() = candidate.lowest;
    return {
        .point = blend, .anchor = anchor, .normal = Vec4::UnitY(), .friction = settings_.friction};
}

std::vector<Link> FloorContact::resume() {
    if (!settings_.floor) return {};
    std::vector<Link> links;
    for (const auto& [point, force] : piece_.contact_forces) {
        const Candidate candidate{point, main_vertex(piece_.solid->contact_point(point)),
                                  lowest(point, *settings_.floor)};
        if (!std::isfinite(candidate.lowest)) continue;
        links.push_back(link(candidate));
        links.back().force = force;
    }
    return links;
}

std::vector<Link> FloorContact::find(const Points& x, const Points& move) {
    if (!settings_.floor) return {};
    const Eigen::VectorXd heights = (x + move).row(1);
    if (heights.minCoeff() > *settings_.floor) return {};
    watch(2.0 * std::max(0.0, (piece_.x.row(1) - heights.transpose()).maxCoeff()),
          *settings_.floor);

    const auto clearance = [&](const Candidate& candidate) {
        return height_of(piece_.solid->contact_point(candidate.point), heights) - candidate.lowest;
    };
    std::vector<double> clearances(near_.size());
    std::ranges::transform(near_, clearances.begin(), clearance);
    // Lifting the deepest point may tip others down, by about as much.
    const double depth = near_.empty() ? -1.0 : -std::ranges::min(clearances);
    if (depth < 0.0) return {};

    std::vector<double> to_beat(x.cols(), kNever);
    for (const Candidate& linked : linked_) {
        to_beat[linked.vertex] = std::min(
            to_beat[linked.vertex], clearance(linked) - kLowerByCells * piece_.solid->cell_size);
    }
    std::vector<const Candidate*> lowest_on(x.cols());
    for (std::size_t i = 0; i < near_.size(); ++i) {
        const int vertex = near_[i].vertex;
        if (clearances[i] > depth || clearances[i] >= to_beat[vertex]) continue;
        to_beat[vertex] = clearances[i];
        lowest_on[vertex] = &near_[i];
    }
    std::vector<Link> links;
    for (const Candidate* candidate : lowest_on) {
        if (candidate != nullptr) links.push_back(link(*candidate));
    }
    return links;
}

void FloorContact::lift(Points& x) {
    if (!settings_.floor || x.row(1).minCoeff() > *settings_.floor) return;
    watch(std::max(0.0, (piece_.x.row(1) - x.row(1)).maxCoeff()), *settings_.floor);
    for (const Candidate& candidate : near_) {
        const BlendView point = piece_.solid->contact_point(candidate.point);
        const double depth = std::max(0.0, candidate.lowest - point.at(x).y());
        for (const BlendTerm& term : point.terms) {
            if (!is_pinned_[term.vertex]) x(1, term.vertex) += depth;
        }
    }
}

std::vector<ContactForce> FloorContact::forces(std::span<const Link> links) const {
    std::vector<ContactForce> result;
    for (std::size_t i = 0; i < links.size(); ++i) {
        if (links[i].pushes()) result.push_back({linked_[i].point, links[i].force});
    }
    return result;
}

}  // namespace choron
