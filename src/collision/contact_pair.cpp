#include "collision/contact_pair.h"

#include <algorithm>
#include <limits>

#include "collision/manifolds.h"
#include "collision/sweep.h"

namespace choron {
namespace {

void add_ball_manifold(ContactPair& pair) {
    struct Plane {
        Vec4 normal;
        double gap;
        double end_gap;
    };
    const Collider& a = *pair.first;
    const Collider& b = *pair.second;
    const Vec4 apart = a.centre - b.centre;
    const Vec4 shift = a.shift - b.shift;
    const auto look = [&](double time) {
        const Vec4 now = apart + time * shift;
        const Vec4 normal = now.isZero(0.0) ? Vec4::UnitY() : now.normalized();
        const double gap = normal.dot(apart) - a.radius - b.radius;
        return Plane{normal, gap, gap + normal.dot(shift)};
    };
    const auto [normal, gap, end_gap] = sweep(look, pair.slop());
    if (std::min(gap, end_gap) > a.margin + b.margin) return;
    pair.points.push_back(
        {{a.centre - a.radius * normal, b.centre + b.radius * normal}, normal, gap});
}

/// Rigid features come and go where faces are flush, so each old force goes to the nearest point.
void warm_start_by_place(ContactPair& pair) {
    for (const CachedContact& old : pair.cache->contacts_with(pair.second->id)) {
        ContactPoint* nearest = nullptr;
        double least = std::numeric_limits<double>::infinity();
        for (ContactPoint& point : pair.points) {
            const double distance = (point.positions[0] - old.position).squaredNorm();
            if (distance >= least || point.normal.dot(old.normal) < kSameContact) continue;
            least = distance;
            nearest = &point;
        }
        if (nearest != nullptr) nearest->force += old.force;
    }
}

}  // namespace

void ContactPair::collide(double time_step) {
    if (is_soft()) {
        if (first == second) {
            const bool is_searched = first->surface->is_searched();
            if (!is_searched || first->shape->lags()) add_lip_manifold(*this, time_step);
            if (!is_searched) return;
        }
        if (second->type != Collider::kHalfSpace) {
            add_mesh_manifold(*this, time_step);
        } else if (!has_collided) {
            resume_half_space_manifold(*this, time_step);
        }
        has_collided = true;
        return;
    }

    points.clear();
    if (second->type == Collider::kHalfSpace) {
        add_half_space_manifold(*this, time_step);
    } else if (first->type == Collider::kBall && second->type == Collider::kBall) {
        add_ball_manifold(*this);
    } else if (first->type == Collider::kConvex && second->type == Collider::kConvex) {
        add_convex_manifold(*this);
    } else if (!hulls_stay_apart(*this)) {
        add_mesh_manifold(*this, time_step);
    }
    if (!points.empty()) warm_start_by_place(*this);
}

}  // namespace choron
