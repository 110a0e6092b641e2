#pragma once

#include <optional>

#include "physics/contact/encounter.h"
#include "physics/solver/mover.h"

namespace choron {

/// The boundary of a half-space whose slab has its vertices at x.
Hyperplane top_of(const Solid& slab, const Points& x);

/// A piece as the search for contacts sees it, during one step.
class Party {
public:
    explicit Party(Mover& its_mover);

    /// Takes note of where its step would end now, if that is new by more than the search allowed
    /// for, and than a step's fall. Returns whether it was.
    bool look_again(double fall);

    /// It stays where it is for this step, as an obstacle does.
    void put_to_sleep();

    const Hull& hull() const { return piece.solid->hull(); }
    double scale() const { return piece.solid->contact_scale; }

    bool is_soft() const { return body.kind == Kind::kSoft; }
    bool is_asleep() const { return is_asleep_; }
    bool yields() const { return body.kind != Kind::kStatic && !is_asleep_; }

    /// A rigid ball is an exact sphere, so that it rolls.
    bool is_ball() const { return !is_soft() && hull().ball; }
    bool is_hull() const { return !is_ball() && !body.is_half_space; }

    /// The speed of its fastest vertex, as the step began.
    double speed() const { return speed_; }

    /// Round all that it may touch.
    Box reach() const;

    /// Spends the piece's leeway on this step.
    bool may_touch_itself();

    /// Keeps what is left of that. A search renews it, unless the piece presses on itself.
    void keep_leeway(bool has_searched, bool has_found) const;

    /// Makes `seeker` ready, with or without its hierarchy.
    void sweep(bool wraps);
    Seeker seeker() const { return {*swept_, is_soft()}; }

    SweptBall ball() const;
    std::array<Hyperplane, 2> planes() const;  ///< of a half-space, at the start and the end

    /// Its side of a contact.
    struct Side {
        Blend point;
        Vec4 start = Vec4::Zero();
        Vec4 end = Vec4::Zero();
        Vec4 velocity = Vec4::Zero();
        bool is_pinned = false;
    };
    Side side_at(std::span<const BlendTerm> contact_points) const;
    Side side_near(const Vec4& place) const;
    Side side_of_ball(const Vec4& outward, double time_step) const;

    Mover& mover;
    const Body& body;
    Piece& piece;

private:
    Side side_of(Blend point) const;

    Points first_guess_;
    Points guess_;
    std::vector<bool> strays_;  ///< the contact points that went far from the guess before
    std::vector<bool> is_pinned_;
    std::unique_ptr<SweptHull> swept_;
    double speed_;
    bool is_asleep_ = false;
    double deformation_ = 0.0;  ///< the furthest that a vertex strays from the piece's motion
};

}  // namespace choron
