#include "physics/cutting/operation.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/indices.h"
#include "base/parallel.h"
#include "physics/caged.h"

namespace choron {
namespace {

/// A smaller part of a piece than this starts with no forces. The old ones would fling it away.
constexpr double kLeastHeir = 0.25;

/// A copy of a pinned vertex that lies outside its piece's matter is not held.
std::vector<PinnedVertex> inherited_pins(const Piece& old, const Solid& solid,
                                         std::span<const int> sources) {
    if (old.pinned.empty()) return {};
    std::vector<const PinnedVertex*> pin_of(old.x.cols());
    for (const PinnedVertex& held : old.pinned) pin_of[held.vertex] = &held;
    std::vector<PinnedVertex> pinned;
    for (int vertex = 0; vertex < std::ssize(sources); ++vertex) {
        const PinnedVertex* held = pin_of[sources[vertex]];
        if (held != nullptr && (solid.detail || solid.is_inside(vertex)))
            pinned.push_back({vertex, held->pin, held->origin});
    }
    return pinned;
}

/// Contact points are numbered anew, so they are known again by where they rest.
std::vector<ContactForce> inherited_forces(const Piece& old, const Solid& solid) {
    const auto rest_point = [](const Solid& owner, int point) {
        const Vec4 x = owner.contact_point(point).at(owner.mesh.vertices);
        return std::array{x[0], x[1], x[2], x[3]};
    };
    std::map<std::array<double, 4>, Vec4> by_place;
    for (const auto& [point, force] : old.contact_forces)
        by_place[rest_point(*old.solid, point)] = force;
    std::vector<ContactForce> forces;
    for (int point = 0; point < solid.contact_point_count() && !by_place.empty(); ++point) {
        if (const auto found = by_place.extract(rest_point(solid, point)))
            forces.push_back({point, found.mapped()});
    }
    return forces;
}

/// Twins start at the same place and speed, so energy and momentum are as they were.
Piece make_piece(const Piece& old, const CageHeirs::Heir& heir, std::span<const int> fine_sources) {
    const std::vector<int>& sources = heir.sources;
    Piece piece{.id = old.id,
                .solid = heir.solid,
                .x = old.x(Eigen::all, sources),
                .v = old.v(Eigen::all, sources),
                .beat = old.beat,
                .cuts = old.cuts,
                .crack = old.crack,
                .calm_until = old.calm_until};
    piece.pinned = inherited_pins(old, *piece.solid, sources);
    if (piece.solid->rest_volume > kLeastHeir * old.solid->rest_volume) {
        piece.contact_forces = inherited_forces(old, *piece.solid);
    }
    for (const auto& [stroke, incision] : old.incisions) {
        piece.incisions[stroke] = {incision.cut, pick_out(incision.traces, fine_sources)};
    }
    return piece;
}

std::vector<Piece> make_pieces(const Piece& old, std::vector<Fragment>& fragments, Body& body) {
    std::vector<CageHeirs::Heir> heirs(fragments.size());
    parallel_for(heirs.size(), [&](std::size_t i) {
        heirs[i] = {
            std::make_shared<Solid>(std::move(fragments[i].matter), old.solid->skin->crease_angle),
            fragments[i].sources};
    });
    if (old.solid->detail) {
        CageHeirs cages(old, body);
        for (CageHeirs::Heir& heir : heirs) heir = cages.cage(heir.solid, heir.sources);
    }
    std::vector<Piece> pieces(heirs.size());
    parallel_for(pieces.size(), [&](std::size_t i) {
        pieces[i] = make_piece(old, heirs[i], fragments[i].sources);
    });
    return pieces;
}

/// A cut numbers its twins on from the piece's last vertex, but other pieces may have those ids.
void name_twins(std::vector<Fragment>& fragments, const Piece& old, Body& body) {
    const int first = old.solid->finest().ancestry.back().id + 1;
    const int shift = body.next_vertex_id - first;
    for (Fragment& fragment : fragments) {
        fragment.matter.shift_ids(first, shift);
        body.next_vertex_id = std::max(body.next_vertex_id, fragment.matter.ancestry.back().id + 1);
    }
}

/// Pushes the two sides apart with equal and opposite impulses.
void part(std::vector<Piece>& pieces, const std::vector<Fragment>& fragments, const Body& body,
          const Vec4& velocity) {
    if (pieces.size() < 2 || velocity.isZero(0.0)) return;
    double below = 0.0;
    double above = 0.0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        (fragments[i].side < 0 ? below : above) +=
            lumped_masses(*pieces[i].solid, body.materials).sum();
    }
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        pieces[i].v.colwise() +=
            (fragments[i].side < 0 ? -above : below) / (below + above) * velocity;
    }
}

/// A hand keeps hold of its point on whichever piece has it now, and lets go if that is gone.
void pass_on_grabs(State& state, const Body& body, const Piece& old,
                   std::span<const Piece> pieces) {
    for (auto entry = state.grabs.begin(); entry != state.grabs.end();) {
        Grab& grab = entry->second;
        const bool is_on_it = grab.body == body.id && grab.piece == old.id;
        const bool is_lost =
            is_on_it && grab.take_hold(pieces, body.materials) > 0.1 * old.solid->cell_size;
        if (is_on_it && pieces.size() > 1) grab.force.setZero();
        entry = is_lost ? state.grabs.erase(entry) : std::next(entry);
    }
}

/// They name features of a hull that is about to be replaced.
void forget_touches(State& state, Touch::Other gone) {
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            std::erase_if(piece.touches, [&](const Touch& touch) { return touch.other == gone; });
            piece.still_steps = 0;
        }
    }
}

}  // namespace

bool operate(State& state, Body& body, const std::function<Operation(Piece&)>& plan) {
    if (body.kind == Kind::kStatic) return false;
    bool has_parted_anything = false;
    std::vector<Piece> result;
    for (Piece& old : body.pieces) {
        const Operation operation = plan(old);
        CutResult outcome;
        if (!operation.section.elements.empty())
            outcome = cut(old.solid->finest(), operation.section);
        std::vector<Fragment>& fragments = outcome.fragments;
        const auto is_dropped = [&](const Fragment& part) {
            return operation.drops_below && part.side < 0;
        };
        const bool has_changed =
            std::erase_if(fragments, is_dropped) > 0 || outcome.has_parted_anything;
        if (!has_changed && (fragments.empty() || !operation.goes_on)) {
            result.push_back(old);
            continue;
        }
        has_parted_anything |= has_changed;

        const bool is_folded = old.solid->is_sheet() || old.touches_itself(body.id);
        forget_touches(state, {body.id, old.id});
        name_twins(fragments, old, body);
        std::vector<Piece> pieces = make_pieces(old, fragments, body);
        for (std::size_t i = 1; i < pieces.size(); ++i) pieces[i].id = body.next_piece_id++;
        // Searching between the lips would need a new hull in every step of a stroke.
        if (operation.goes_on && pieces.size() == 1 && !is_folded)
            pieces.front().leeway = kContactMargin * pieces.front().solid->contact_scale;
        part(pieces, fragments, body, operation.parting);
        if (has_changed) pass_on_grabs(state, body, old, pieces);
        std::ranges::move(pieces, std::back_inserter(result));
    }
    body.pieces = std::move(result);
    return has_parted_anything;
}

}  // namespace choron
