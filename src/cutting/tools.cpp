#include "cutting/tools.h"

#include <algorithm>
#include <limits>

#include "bodies/caged.h"
#include "bodies/history.h"
#include "bodies/joining.h"
#include "bodies/sleep.h"
#include "cutting/incision.h"
#include "cutting/operation.h"
#include "cutting/severing.h"
#include "geometry/locate.h"

namespace choron {
namespace {

/// How far each vertex of the finest matter is outside the ball, which is grown to take one in if
/// it fell between them.
Eigen::VectorXd distances_outside(const Piece& piece, const Ball& ball) {
    const Solid& solid = piece.solid->finest();
    const Points x = piece.solid->at_finest(piece.positions());
    const Eigen::VectorXd distances = (x.colwise() - ball.centre).colwise().norm();
    double nearest = std::numeric_limits<double>::infinity();
    for (int vertex = 0; vertex < distances.size(); ++vertex) {
        if (solid.is_inside(vertex)) nearest = std::min(nearest, distances[vertex]);
    }
    const bool must_grow = nearest > ball.radius && std::isfinite(nearest) &&
                           Box::around(x).distance(ball.centre) < ball.radius &&
                           locate(solid, x, ball.centre).distance < 0.5 * ball.radius;
    const double radius = must_grow ? std::min(1.1 * nearest, 1.5 * piece.solid->cell_size) : 0.0;
    return distances.array() - std::max(radius, ball.radius);
}

const Piece* nearest_piece(const State& state, const Vec4& point) {
    Foothold best;
    for (const Body& body : state.bodies) {
        Foothold own = nearest_now(body.pieces, point, best.nearest.distance);
        if (own.piece != nullptr) best = std::move(own);
    }
    return best.piece;
}

}  // namespace

bool cut_with(State& state, const Blade& blade, double part, StrokeId stroke) {
    const Piece* const chosen = blade.only_at ? nearest_piece(state, *blade.only_at) : nullptr;
    const bool has_cut = operate(state, state.bodies, [&](Piece& piece) {
        if (blade.only_at && &piece != chosen) return Operation();
        Incision single_move;
        Incision& incision = stroke == kNoStroke ? single_move : piece.incisions[stroke];
        if (incision.cut == 0) incision.cut = ++piece.cuts;
        return Operation{
            .level_set = advance_incision(incision, piece.solid->finest(),
                                          piece.solid->at_finest(piece.positions()), blade),
            .parting = part * blade.plane.normal,
            .goes_on = stroke != kNoStroke};
    });
    follow_matter(state);
    return (!blade.only_at && sever_strands(state, blade)) || has_cut;
}

void end_stroke(State& state, StrokeId stroke) {
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) piece.incisions.erase(stroke);
    }
}

bool erase(State& state, const Ball& ball) {
    const bool has_cut = operate(state, state.bodies, [&](Piece& piece) {
        const Solid& solid = piece.solid->finest();
        LevelSet level_set{++piece.cuts, distances_outside(piece, ball)};
        for (double& level : level_set.levels) level = snapped(solid, level);
        for (int e = 0; e < solid.mesh.element_count(); ++e) {
            if (level_set.levels(solid.mesh.elements[e]).minCoeff() <= 0.0)
                level_set.elements.push_back(e);
        }
        return Operation{.level_set = std::move(level_set), .drops_below = true};
    });
    follow_matter(state);
    return sever_strands(state, ball) || has_cut;
}

bool is_tools_pin(const Pin& pin) {
    return pin.stop == 0 && pin.velocity.isZero(0.0) && pin.spin.isZero(0.0);
}

bool pin(State& state, const Ball& ball) {
    bool has_caught_any = false;
    for (Body& body : state.bodies) {
        if (body.kind == Kind::kStatic) continue;
        const int index =
            static_cast<int>(std::ranges::find_if(body.pins, is_tools_pin) - body.pins.begin());
        for (Piece& piece : body.pieces) {
            const Eigen::VectorXd outside = distances_outside(piece, ball);
            const std::vector<bool> is_held = piece.pinned_flags();
            for (const int vertex : vertices_holding(*piece.solid, [&](int fine) {
                     return outside[fine] <= 0.0 && piece.solid->finest().is_inside(fine);
                 })) {
                if (is_held[vertex]) continue;
                if (index == std::ssize(body.pins)) body.pins.push_back({.stop = 0});
                piece.pinned.push_back({vertex, index, piece.position(vertex)});
                if (!piece.pose) piece.v.edit().col(vertex).setZero();
                wake(piece);
                has_caught_any = true;
            }
        }
    }
    return has_caught_any;
}

bool unpin(State& state, const Ball& ball) {
    bool has_freed_any = false;
    for (Body& body : state.bodies) {
        if (body.kind == Kind::kStatic) continue;
        for (Piece& piece : body.pieces) {
            if (piece.pinned.empty()) continue;
            const Eigen::VectorXd outside = distances_outside(piece, ball);
            const std::vector<int> caught =
                vertices_holding(*piece.solid, [&](int fine) { return outside[fine] <= 0.0; });
            const auto is_caught = [&](const PinnedVertex& held) {
                return std::ranges::binary_search(caught, held.vertex);
            };
            if (std::erase_if(piece.pinned, is_caught) == 0) continue;
            wake(piece);
            has_freed_any = true;
        }
    }
    return has_freed_any;
}

void move_scalpels(State& state) {
    for (auto& entry : state.scalpels) {
        const StrokeId stroke = entry.first;
        Scalpel& scalpel = entry.second;
        try {
            for (const Blade& move : scalpel.next_moves())
                undoably(state, stroke,
                         [&] { return cut_with(state, move, scalpel.part, stroke); });
        } catch (const TooManyPieces& refusal) {
            warn_of(refusal, state);
            scalpel.steps_taken = scalpel.steps - 1;
        }
        if (++scalpel.steps_taken == scalpel.steps) end_stroke(state, stroke);
    }
    std::erase_if(state.scalpels,
                  [](const auto& entry) { return entry.second.steps_taken == entry.second.steps; });
}

}  // namespace choron
