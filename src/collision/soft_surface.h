#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "bodies/body.h"
#include "collision/collision_shape.h"

namespace choron {

/// Deep overlaps are looked for once in so many steps, and in every step while they last.
inline constexpr int kOverlapInterval = 8;

/// A soft piece's surface, on its way to where the solver now expects the step to end.
class SoftSurface {
public:
    SoftSurface(const CollisionShape& shape, const Piece& piece, Points end);

    /// Takes a new end, if that is further from the last than the search allowed for. Returns
    /// whether it was.
    bool redirect(const Points& end, double fall);

    const CollisionShape& shape() const { return shape_; }
    const Piece& piece() const { return piece_; }
    const Points& end() const { return end_; }
    bool is_pinned(EmbeddedView point) const { return is_pinned_[main_vertex(point)]; }

    /// The speed of its fastest vertex, as the step began.
    double speed() const { return speed_; }

    /// Round its whole way.
    const Box& bounds() const { return bounds_; }

    /// In the world's frame, refitted. Threads may ask at once.
    const SweptMesh& swept();

    /// The same, not yet refitted, as seen from a rigid frame that moves by the steps given.
    SweptMesh seen_from(const Frame& frame, const Mat4& turn, const Vec4& shift) const;

    /// Decides whether it must be searched against itself. If not, a gash's lips may still touch.
    bool may_touch_itself();
    bool is_searched() const { return is_searched_; }

    /// Whether it is so far from an affine copy of its shape that any part may touch any other.
    bool is_bent() const { return is_bent_; }

    /// What is left of the piece's leeway. A search renews it, unless the piece presses on itself.
    double next_leeway(bool has_found, bool presses) const;

private:
    Box find_bounds() const;
    bool needs_search();

    /// It then has a new surface in every step, which is sampled only if something comes near.
    bool is_being_cut() const;

    const CollisionShape& shape_;
    const Piece& piece_;
    Points end_;
    Box bounds_;
    std::vector<bool> redirected_;  ///< the contact points that went far from the end before
    std::vector<bool> is_pinned_;
    double speed_;
    double deformation_ = 0.0;  ///< the furthest that a vertex strays from the piece's motion
    bool is_searched_ = false;
    bool is_bent_ = false;
    std::mutex mutex_;
    std::unique_ptr<SweptMesh> swept_;
};

}  // namespace choron
