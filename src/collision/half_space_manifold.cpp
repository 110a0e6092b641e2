#include <algorithm>
#include <limits>

#include "bodies/tolerances.h"
#include "collision/manifolds.h"
#include "collision/reduction.h"

namespace choron {
namespace {

/// A soft piece's contact points, as heights over a half-space.
class Heights {
public:
    Heights(const ContactPair& pair, double time_step)
        : surface_(*pair.first->surface),
          piece_(surface_.piece()),
          solid_(*piece_.solid),
          rise_(kPartingRate * solid_.size * time_step),
          start_(Hyperplane::through(pair.second->centre, pair.second->normal())) {
        end_.normal = start_.normal - time_step * pair.second->spin.transpose() * start_.normal;
        end_.offset = end_.normal.dot(pair.second->centre) + start_.normal.dot(pair.second->shift);
    }

    /// Of the lowest corner of a box, and of each vertex, when the step ends.
    double at_end(const Box& box) const {
        return end_.signed_distance((end_.normal.array() > 0.0).select(box.min, box.max));
    }
    Eigen::VectorXd at_end(const Points& x) const {
        return (end_.normal.transpose() * x).array() - end_.offset;
    }

    /// How far a point with such vertices is above where it must be. One that starts inside need
    /// only rise slowly.
    double clearance(int point, const Eigen::VectorXd& heights) const {
        const EmbeddedView embedded = solid_.contact_point(point);
        const double start = start_.signed_distance(embedded.at(piece_.x()));
        return of(embedded, heights) - std::min(0.0, start + rise_);
    }

    /// Makes sure that the pair watches all the points that could have come down to such vertices.
    void watch(ContactPair& pair, const Eigen::VectorXd& heights) const {
        const Eigen::VectorXd before =
            (start_.normal.transpose() * piece_.x()).array() - start_.offset;
        const double needed = 2.0 * solid_.leverage * std::max(0.0, (before - heights).maxCoeff());
        if (needed <= pair.watched_height) return;
        pair.watched_height = 2.0 * needed + 0.01 * solid_.cell_size;
        pair.watched.clear();
        for (int i = 0; i < solid_.contact_point_count(); ++i) {
            const EmbeddedView point = solid_.contact_point(i);
            if (of(point, before) <= pair.watched_height && !surface_.is_pinned(point))
                pair.watched.push_back(i);
        }
    }

    ContactPoint contact(int point) const {
        const EmbeddedView embedded = solid_.contact_point(point);
        const Vec4 position = embedded.at(piece_.x());
        return {.positions = {position, position},
                .normal = start_.normal,
                .gap = std::max(start_.signed_distance(position), -rise_),
                .features = {.first = point},
                .embedded = {EmbeddedPoint{{embedded.terms.begin(), embedded.terms.end()}}}};
    }

private:
    static double of(EmbeddedView point, const Eigen::VectorXd& heights) {
        double sum = 0.0;
        for (const auto [vertex, weight] : point.terms) sum += weight * heights[vertex];
        return sum;
    }

    const SoftSurface& surface_;
    const Piece& piece_;
    const Solid& solid_;
    double rise_;
    Hyperplane start_;
    Hyperplane end_;  ///< to first order, so its normal may be a little long
};

}  // namespace

// A blow can swing another corner down as fast as the first came, and a neighbour can push a body
// by a share of its size before that is looked at again.
void add_half_space_manifold(ContactPair& pair, double time_step) {
    const Collider& own = *pair.first;
    const Collider& wall = *pair.second;
    const Vec4 normal = wall.normal();
    const double height = normal.dot(own.centre - wall.centre);
    const double closing = normal.dot(time_step * wall.velocity_at(own.centre) - own.shift);
    const double margin = own.margin + 2.0 * std::max(0.0, closing) +
                          (kSafeTravel + time_step * wall.turn_rate) * own.radius;
    if (own.type == Collider::kBall) {
        const Vec4 position = own.centre - own.radius * normal;
        pair.points.push_back({{position, position}, normal, height - own.radius});
        return;
    }

    thread_local std::vector<Candidate> candidates;
    candidates.clear();
    const Vec4 down = -(own.rotation.transpose() * normal);
    const Vec4 swing = time_step * own.spin.transpose() * normal;
    const PointTree& corners = own.shape->hull().corners;
    const double lowest = height - down.dot(corners.support(down));
    if (lowest > margin) return;
    const double highest = std::max(0.0, lowest) + own.margin + 2.0 * std::max(0.0, closing);
    const double widest_gap = own.shape->hull().polytope ? margin : highest;
    corners.for_each_above(down, height - widest_gap, [&](const Vec4& corner, int index) {
        const Vec4 arm = own.rotation * corner;
        const double gap = height - down.dot(corner);
        candidates.push_back({own.centre + arm,
                              gap,
                              {.first = index},
                              gap + std::min(0.0, swing.dot(arm) - closing)});
    });
    reduce(candidates, normal, pair.slop());
    pair.points.reserve(candidates.size());
    for (const Candidate& kept : candidates)
        pair.points.push_back({{kept.position, kept.position}, normal, kept.gap, kept.features});
}

void resume_half_space_manifold(ContactPair& pair, double time_step) {
    const Heights heights(pair, time_step);
    const Solid& solid = pair.first->shape->solid();
    for (const CachedContact& old : pair.cache->contacts_with(pair.second->id)) {
        const int point = old.features.first;
        if (point < 0 || point >= solid.contact_point_count() ||
            pair.first->surface->is_pinned(solid.contact_point(point))) {
            continue;
        }
        pair.points.emplace_back(heights.contact(point)).force = old.force;
    }
}

void ContactPair::collide_half_space(const Points& x, const Box& bounds, double time_step) {
    const Heights heights(*this, time_step);
    if (heights.at_end(bounds) > 0.0) return;
    const Eigen::VectorXd of_vertices = heights.at_end(x);
    heights.watch(*this, of_vertices);
    std::vector<double> clearances(watched.size());
    std::ranges::transform(watched, clearances.begin(),
                           [&](int point) { return heights.clearance(point, of_vertices); });
    // Lifting the deepest point may tip others down, by about as much.
    const double depth = watched.empty() ? -1.0 : -std::ranges::min(clearances);
    if (depth < 0.0) return;

    const Solid& solid = first->shape->solid();
    const auto vertex_under = [&](int point) { return main_vertex(solid.contact_point(point)); };
    std::vector<double> to_beat(x.cols(), std::numeric_limits<double>::infinity());
    for (const ContactPoint& known : points) {
        const int point = known.features.first;
        double& own = to_beat[vertex_under(point)];
        own = std::min(own, heights.clearance(point, of_vertices) - kDeeperBy * solid.cell_size);
    }
    std::vector<int> lowest_on(x.cols(), -1);
    for (std::size_t i = 0; i < watched.size(); ++i) {
        if (clearances[i] > depth) continue;
        const int vertex = vertex_under(watched[i]);
        if (clearances[i] >= to_beat[vertex]) continue;
        to_beat[vertex] = clearances[i];
        lowest_on[vertex] = watched[i];
    }
    for (const int point : lowest_on) {
        if (point >= 0) points.push_back(heights.contact(point));
    }
}

void ContactPair::lift_out(Points& x, double time_step) {
    const Heights heights(*this, time_step);
    const Solid& solid = first->shape->solid();
    if (heights.at_end(solid.loose_bounds(x)) > 0.0) return;
    Eigen::VectorXd of_vertices = heights.at_end(x);
    const double allowed = solid.is_sheet() ? 0.0 : kPartingRate * solid.size * time_step;
    heights.watch(*this, of_vertices);
    for (const int point : watched) {
        const double depth = -heights.clearance(point, of_vertices) - allowed;
        if (!(depth > 0.0)) continue;
        for (const VertexWeight& term : solid.contact_point(point).terms) {
            if (first->surface->is_pinned({{&term, 1}})) continue;
            x.col(term.vertex) += depth * second->normal();
            of_vertices[term.vertex] += depth;
        }
    }
}

}  // namespace choron
