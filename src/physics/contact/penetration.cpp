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
    bool is_sociable = true;
};

bool can_touch(const Occupant& a, const Occupant& b) {
    if (&a == &b) return a.body.kind == Kind::kSoft;
    if (&a.body == &b.body && !(a.is_sociable && b.is_sociable)) return false;
    return a.body.kind != Kind::kStatic || b.body.kind != Kind::kStatic;
}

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
        const std::vector<bool> is_sociable = sociable_pieces(body);
        for (std::size_t i = 0; i < body.pieces.size(); ++i)
            all.emplace_back(body, body.pieces[i]).is_sociable = is_sociable[i];
    }
    double deepest = 0.0;
    for (Occupant& own : all) {
        const bool is_static = own.body.kind == Kind::kStatic;
        for (const auto& [id, wall] : walls_of(state.settings)) {
            if (!is_static) deepest = std::max(deepest, own.depth_behind(wall));
        }
        for (Occupant& other : all) {
            if (state.settings.contact && can_touch(own, other))
                deepest = std::max(deepest, penetration(own, other));
        }
    }
    return deepest;
}

}  // namespace choron
