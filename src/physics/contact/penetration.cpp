#include <algorithm>
#include <deque>

#include "physics/contact/contacts.h"
#include "physics/contact/overlap.h"
#include "physics/measures.h"

namespace choron {
namespace {

/// A piece as it stands.
struct Occupant {
    Occupant(const Body& its_body, const Piece& its_piece)
        : body(its_body), piece(its_piece), swept(*piece.solid, piece.x, piece.x) {
        if (body.kind != Kind::kSoft && swept.hull.ball)
            ball = {{box.centre(), swept.hull.ball->radius}, Vec4::Zero()};
    }

    double depth_behind(const Hyperplane& plane) const {
        if (ball) return ball->radius - plane.signed_distance(ball->centre);
        return plane.offset - (plane.normal.transpose() * swept.start).minCoeff();
    }

    const Body& body;
    const Piece& piece;
    SweptHull swept;
    Box box = Box::around(swept.start);
    std::optional<SweptBall> ball;
};

/// How far the first reaches into the second.
double penetration(Occupant& first, Occupant& second) {
    if (second.body.is_half_space)
        return first.depth_behind(top_of(*second.piece.solid, second.piece.x));
    if (first.body.is_half_space || !first.box.meets(second.box)) return 0.0;
    first.swept.wrap();
    second.swept.wrap();
    if (!first.ball) return second.ball ? 0.0 : deepest_in(first.swept, second.swept);
    double deepest = 0.0;
    for (const Encounter& own : second.ball ? find_encounters(*first.ball, *second.ball, 0.0)
                                            : find_encounters(*first.ball, second.swept, 0.0)) {
        deepest = std::max(deepest, -own.gap);
    }
    return deepest;
}

}  // namespace

double max_penetration(const State& state) {
    std::deque<Occupant> all;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) all.emplace_back(body, piece);
    }
    double deepest = 0.0;
    for (Occupant& own : all) {
        const bool is_static = own.body.kind == Kind::kStatic;
        for (const auto& [id, wall] : walls_of(state.settings)) {
            if (!is_static) deepest = std::max(deepest, own.depth_behind(wall));
        }
        for (Occupant& other : all) {
            const bool can_touch = &own == &other ? own.body.kind == Kind::kSoft
                                                  : !is_static || other.body.kind != Kind::kStatic;
            if (state.settings.contact && can_touch)
                deepest = std::max(deepest, penetration(own, other));
        }
    }
    return deepest;
}

}  // namespace choron
