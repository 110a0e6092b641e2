#include "cutting/operation.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "base/indices.h"
#include "base/notices.h"
#include "base/parallel.h"
#include "bodies/affine_fragment.h"
#include "bodies/caged.h"
#include "bodies/plasticity.h"
#include "bodies/sleep.h"
#include "bodies/tolerances.h"

namespace choron {
namespace {

/// A smaller part of a piece than this starts with no forces. The old ones would fling it away.
constexpr double kLeastFragment = 0.25;

/// So many pieces are cut side by side before their count is held against the limit.
constexpr std::size_t kPiecesInBatch = 64;

/// A copy of a pinned vertex that lies outside its piece's matter is not held.
std::vector<PinnedVertex> inherited_pins(const Piece& old, const Solid& solid,
                                         std::span<const int> sources) {
    if (old.pinned.empty()) return {};
    std::vector<const PinnedVertex*> pin_of(old.solid->ancestry.size());
    for (const PinnedVertex& held : old.pinned) pin_of[held.vertex] = &held;
    std::vector<PinnedVertex> pinned;
    for (int vertex = 0; vertex < std::ssize(sources); ++vertex) {
        const PinnedVertex* held = pin_of[sources[vertex]];
        if (held != nullptr && (solid.detail || solid.is_inside(vertex)))
            pinned.push_back({vertex, held->pin, held->origin});
    }
    return pinned;
}

/// A soft piece's contacts with the floor and the walls. Contact points are numbered anew, so they
/// are known again by where they rest.
std::vector<CachedContact> inherited_contacts(const Piece& old, const Solid& solid) {
    const auto rest_point = [](const Solid& owner, int point) {
        const Vec4 x = owner.contact_point(point).at(owner.mesh.vertices);
        return std::array{x[0], x[1], x[2], x[3]};
    };
    std::multimap<std::array<double, 4>, CachedContact> by_place;
    for (const CachedContact& contact : old.cache.contacts) {
        const BodyId other = contact.other.body;
        const int point = contact.features.first;
        if ((other == ColliderId::kFloor || other == ColliderId::kWalls) && point >= 0 &&
            point < old.solid->contact_point_count()) {
            by_place.emplace(rest_point(*old.solid, point), contact);
        }
    }
    std::vector<CachedContact> contacts;
    for (int point = 0; point < solid.contact_point_count() && !by_place.empty(); ++point) {
        while (const auto found = by_place.extract(rest_point(solid, point)))
            contacts.emplace_back(found.mapped()).features.first = point;
    }
    std::ranges::sort(contacts, {},
                      [](const CachedContact& own) { return std::pair(own.other, own.features); });
    return contacts;
}

/// Twins start at the same place and speed, so energy and momentum are as they were.
Piece make_piece(const Piece& old, const FragmentCages::Fragment& fragment,
                 std::span<const int> fine_sources) {
    const std::vector<int>& sources = fragment.sources;
    Piece piece{.id = old.id,
                .solid = fragment.solid,
                .pose = old.pose,
                .plastic = inherited_plastic(old, *fragment.solid, sources),
                .cache = {.takes_whole_steps = old.cache.takes_whole_steps, .beat = old.cache.beat},
                .cuts = old.cuts,
                .crack = old.crack,
                .calm_until = old.calm_until};
    piece.pinned = inherited_pins(old, *piece.solid, sources);
    if (!old.pose) {
        piece.x = old.x()(Eigen::all, sources);
        piece.v = old.v()(Eigen::all, sources);
        if (piece.solid->rest_volume > kLeastFragment * old.solid->rest_volume)
            piece.cache.contacts = inherited_contacts(old, *piece.solid);
    }
    for (const auto& [stroke, incision] : old.incisions) {
        piece.incisions[stroke] = {incision.cut, pick_out(incision.traces, fine_sources)};
    }
    return piece;
}

std::vector<Piece> make_pieces(const Piece& old, std::vector<Fragment>& fragments, Body& body,
                               const Solid::Delta& delta = {}) {
    std::vector<FragmentCages::Fragment> caged(fragments.size());
    parallel_for(fragments.size(), [&](std::size_t i) {
        const auto solid = std::make_shared<Solid>(std::move(fragments[i].cut_mesh),
                                                   old.solid->skin->crease_angle);
        solid->delta = delta;
        caged[i] = {solid, fragments[i].sources};
    });
    if (old.solid->detail) {
        FragmentCages cages(old, body);
        for (FragmentCages::Fragment& fragment : caged)
            fragment = cages.cage(fragment.solid, fragment.sources);
    }
    std::vector<Piece> pieces(fragments.size());
    parallel_for(pieces.size(), [&](std::size_t i) {
        pieces[i] = make_piece(old, caged[i], fragments[i].sources);
    });
    return pieces;
}

/// What is left of an affine fragment is affine too. A pin holds such a one as a whole.
std::vector<Piece> make_affine_pieces(const Piece& old, std::vector<Fragment>& fragments,
                                      Body& body) {
    std::vector<Piece> pieces = make_pieces(unreduced(old), fragments, body);
    for (Piece& piece : pieces) {
        make_affine(piece, old.solid->cell_size, body);
        for (const PinnedVertex& held : old.pinned) {
            const Frame back = body.pins[held.pin].placement().inverse();
            piece.pinned.push_back({held.vertex, held.pin, back * piece.position(held.vertex)});
        }
    }
    return pieces;
}

/// A cut numbers its twins on from the piece's last vertex, but other pieces may have those ids.
void name_twins(std::vector<Fragment>& fragments, const Piece& old, Body& body) {
    const int first = old.solid->finest().ancestry.back().id + 1;
    const int shift = body.next_vertex_id - first;
    for (Fragment& fragment : fragments) {
        fragment.cut_mesh.shift_ids(first, shift);
        body.next_vertex_id =
            std::max(body.next_vertex_id, fragment.cut_mesh.ancestry.back().id + 1);
    }
}

/// Pushes the two sides apart with equal and opposite impulses.
void push_apart(std::vector<Piece>& pieces, const std::vector<Fragment>& fragments,
                const Body& body, const Vec4& velocity) {
    if (pieces.size() < 2 || velocity.isZero(0.0)) return;
    double below = 0.0;
    double above = 0.0;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        (fragments[i].side < 0 ? below : above) +=
            lumped_masses(*pieces[i].solid, body.materials).sum();
    }
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        const Vec4 kick = (fragments[i].side < 0 ? -above : below) / (below + above) * velocity;
        if (std::optional<RigidPose>& pose = pieces[i].pose) pose->velocity += kick;
        pieces[i].v.edit().colwise() += kick;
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

/// Other than between twins.
bool presses_on_itself(const Piece& piece, const Body& body) {
    return std::ranges::any_of(
        piece.cache.contacts_with({body.id, piece.id}),
        [](const CachedContact& contact) { return contact.features.second != Features::kTwin; });
}

void replace_pieces(State& state, Body& body, std::map<PieceId, std::vector<Piece>> successors) {
    release_contacts(
        state, [&](ColliderId id) { return id.body == body.id && successors.contains(id.piece); });
    for (Piece& old : std::exchange(body.pieces, {})) {
        if (const auto own = successors.find(old.id); own != successors.end()) {
            std::ranges::move(own->second, std::back_inserter(body.pieces));
        } else {
            body.pieces.push_back(std::move(old));
        }
    }
}

/// Where a cut would free less volume than `dust`, that is left hanging on its neighbour: the cut
/// is made again, and passes over the elements that the speck was in.
CutResult cut_without_dust(const CutMesh& cut_mesh, LevelSet level_set, double dust) {
    while (!level_set.elements.empty()) {
        CutResult result = cut(cut_mesh, level_set);
        std::vector<bool> is_dusty(cut_mesh.ancestry.size());
        for (const Fragment& fragment : result.fragments) {
            if (result.fragments.size() == 1 || fragment.cut_mesh.volume() >= dust) continue;
            for (const int vertex : fragment.sources) is_dusty[vertex] = true;
        }
        const auto is_in_dust = [&](int e) {
            return std::ranges::all_of(cut_mesh.corners(e), [&](int v) { return is_dusty[v]; });
        };
        if (std::ranges::count(is_dusty, true) == 0) return result;
        if (std::erase_if(level_set.elements, is_in_dust) == 0) break;
    }
    return {};
}

/// What an operation leaves of a piece. Nothing has been changed yet.
struct Outcome {
    Piece* old;
    std::vector<Fragment> fragments;
    Solid::Delta delta;
    Vec4 parting;
    bool goes_on;
    bool has_changed;
};

/// Empty if the piece stays as it is.
std::optional<Outcome> try_out(const Operation& operation, Piece& piece, double dust) {
    if (operation.level_set.levels.size() == 0) return std::nullopt;
    CutResult result = cut_without_dust(piece.solid->finest(), operation.level_set,
                                        operation.drops_below ? 0.0 : dust);
    const bool has_parted = !result.changed.empty();
    Solid::Delta delta;
    if (result.fragments.size() == 1 && !piece.solid->detail)
        delta = {piece.solid, std::move(result.changed)};
    const auto is_dropped = [&](const Fragment& part) {
        return operation.drops_below &&
               (part.side < 0 || (has_parted && part.cut_mesh.volume() < dust));
    };
    const bool has_changed = std::erase_if(result.fragments, is_dropped) > 0 || has_parted;
    if (!has_changed && (result.fragments.empty() || !operation.goes_on)) return std::nullopt;
    return Outcome{&piece,
                   std::move(result.fragments),
                   std::move(delta),
                   operation.parting,
                   operation.goes_on,
                   has_changed};
}

void carry_out(std::vector<Outcome> outcomes, State& state, Body& body) {
    std::map<PieceId, std::vector<Piece>> successors;
    for (Outcome& outcome : outcomes) {
        const Piece& old = *outcome.old;
        std::vector<Fragment> fragments = std::move(outcome.fragments);
        const bool is_folded = old.solid->is_sheet() || presses_on_itself(old, body);
        name_twins(fragments, old, body);
        std::vector<Piece> pieces = old.solid->is_affine()
                                        ? make_affine_pieces(old, fragments, body)
                                        : make_pieces(old, fragments, body, outcome.delta);
        for (Piece& piece : pieces) {
            if (!piece.solid->is_affine() && can_be_affine(piece, body))
                make_affine(piece, piece.solid->cell_size, body);
            piece.cache.takes_whole_steps |= pieces.size() > 1;  // they start in contact
        }
        for (std::size_t i = 1; i < pieces.size(); ++i) pieces[i].id = body.next_piece_id++;
        // Twins hold the lips apart, which spares a collision mesh in every step of a stroke.
        if (outcome.goes_on && pieces.size() == 1 && !is_folded)
            pieces.front().cache.leeway = kMeshMargin * pieces.front().solid->contact_scale;
        push_apart(pieces, fragments, body, outcome.parting);
        if (outcome.has_changed || pieces.front().solid->is_affine())
            pass_on_grabs(state, body, old, pieces);
        successors[old.id] = std::move(pieces);
    }
    if (!successors.empty()) replace_pieces(state, body, std::move(successors));
}

}  // namespace

TooManyPieces::TooManyPieces()
    : Error(fmt::format("the cut was not made: a world holds up to {} pieces", kMostPieces)) {}

void warn_of(const TooManyPieces& refusal, const State& state) {
    Listener::warn({fmt::format("step {}", state.step)}, refusal.what());
}

bool operate(State& state, std::span<Body> bodies, const std::function<Operation(Piece&)>& plan) {
    std::ptrdiff_t count = 0;
    for (const Body& body : state.bodies) count += std::ssize(body.pieces);
    bool has_parted_anything = false;
    std::vector<std::vector<Outcome>> outcomes(bodies.size());
    for (std::size_t i = 0; i < bodies.size(); ++i) {
        if (bodies[i].kind == Kind::kStatic) continue;
        const double dust = kLeastPieceShare * bodies[i].rest_volume();
        std::vector<Piece>& pieces = bodies[i].pieces;
        std::vector<Operation> operations;
        std::ranges::transform(pieces, std::back_inserter(operations), plan);
        std::vector<std::optional<Outcome>> batch;
        for (std::size_t own = 0; own < pieces.size(); ++own) {
            if (own % kPiecesInBatch == 0) {
                batch.assign(std::min(kPiecesInBatch, pieces.size() - own), {});
                parallel_for(batch.size(), [&](std::size_t k) {
                    batch[k] = try_out(operations[own + k], pieces[own + k], dust);
                });
            }
            std::optional<Outcome>& outcome = batch[own % kPiecesInBatch];
            if (!outcome) continue;
            const std::ptrdiff_t more = std::ssize(outcome->fragments) - 1;
            count += more;
            if (more > 0 && count > kMostPieces) throw TooManyPieces();
            has_parted_anything |= outcome->has_changed;
            outcomes[i].push_back(std::move(*outcome));
        }
    }
    for (std::size_t i = 0; i < bodies.size(); ++i)
        carry_out(std::move(outcomes[i]), state, bodies[i]);
    return has_parted_anything;
}

}  // namespace choron
