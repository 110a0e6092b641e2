#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/contact/link.h"
#include "physics/rigid_motion.h"
#include "physics/state.h"

namespace choron {

class Mover;

/// A link between two points. Its anchor is where the first should be, seen from the second.
struct Contact {
    std::array<Mover*, 2> movers{};  ///< null for a side that forces do not move
    std::array<Blend, 2> points;
    std::array<double, 2> dimples{};
    Link link;

    /// Between rigid sides: how far beyond the anchor the point must go to leave at the right
    /// speed.
    double rebound = 0.0;
};

struct PointForce {
    BlendView point;
    Vec4 force;
};

/// One step of one piece, soft or rigid. `World::step` calls the stages in the order given here.
class Mover {
public:
    Mover(State& state, Body& body, Piece& piece);
    Mover(const Mover&) = delete;
    Mover& operator=(const Mover&) = delete;
    virtual ~Mover() = default;

    /// Makes the first guess: the piece coasts and falls. Links start with their last forces.
    virtual void predict() = 0;

    /// Whether it has a use for this iteration, which is the next three stages.
    virtual bool wants(int iteration) const = 0;

    /// Finds how the piece should deform under the forces that it has now.
    virtual void aim() {}

    /// Links the points that this would bring to the floor.
    virtual void find_contacts() {}

    /// Corrects the links' forces and takes the move, unless that would raise the objective. Pieces
    /// that have contacts do so together instead, as an `Island`.
    virtual void advance();

    /// Writes the new positions and velocities to the piece, or rolls it back if they diverged.
    virtual void finish() = 0;

    bool diverged() const { return diverged_; }

    /// Whether it was meant to converge, and has not.
    virtual bool gave_up() const { return false; }

    /// Where the step would end now.
    virtual Points positions() const = 0;

    /// Has it feel one side of a contact, which must outlive it.
    void attach(Contact& contact, int side);

    /// Whether no hand, pin or indenter has a hold on a rigid piece.
    bool is_left_alone() const { return links_.empty(); }

    Body& body() const { return body_; }
    Piece& piece() const { return piece_; }

protected:
    friend class Island;

    /// The piece as links see it: a rigid body that dimples locally.
    struct Model {
        const Points& x;      ///< where its vertices would go under the present forces
        RigidResponse rigid;  ///< how it would then move on as a whole
        double softness;      ///< how much more its points give than their dimples say
    };
    virtual Model model() = 0;

    /// Finds how it would deform under further forces, and returns their work over that. `expected`
    /// is what the dimples say.
    virtual double feel(std::span<const PointForce> /*forces*/, double /*expected*/) { return 0.0; }

    /// Takes the move that it aimed at, with this part of what it felt. False if that failed.
    virtual bool take_move(double /*part*/) { return true; }

    /// Moves as a whole to where the forces are in balance.
    virtual void move_rigidly() = 0;

    /// From here on, changes of force alter its velocity only. False if it cannot do that.
    virtual bool fix_position() { return false; }

    /// How far the piece as a whole gives under a unit force.
    virtual double inertial_compliance() const = 0;

    /// How far a point gives under a unit force while all vertices round it stay still.
    virtual double local_compliance(BlendView /*point*/) const { return 0.0; }

    void add_links(std::vector<Link> links);
    double dimple_at(BlendView point) const;
    Link grab_link(const Grab& grab, double dimple) const;
    Points pinned_targets() const;
    bool has_contacts() const { return !ends_.empty(); }

    /// Keeps the grabs' and the indenter's forces, and returns the links that follow theirs.
    std::span<const Link> keep_forces();

    /// Of its links and its contacts.
    template <class Visit>
    void for_each_force(const Visit& visit) const {
        for (const Link& link : links_) visit(link.point, link.force);
        for (const auto& [contact, side] : ends_) {
            const Vec4& force = contact->link.force;
            if (force.isZero(0.0)) continue;
            visit(BlendView{contact->points[side].terms}, side == 0 ? force : Vec4(-force));
        }
    }

    Body& body_;
    Piece& piece_;
    const Settings& settings_;
    const std::optional<Indenter>& indenter_;
    std::vector<Grab*> grabs_;
    IndenterContact dent_;
    std::vector<Link> links_;  ///< the grabs', the indenter's, and then any others
    bool diverged_ = false;
    bool has_converged_ = false;

private:
    std::vector<std::pair<const Contact*, int>> ends_;
    int seat_ = 0;  ///< its place in its island
};

}  // namespace choron
