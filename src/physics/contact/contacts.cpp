#include "physics/contact/contacts.h"

#include <algorithm>
#include <cmath>

#include "base/disjoint_sets.h"
#include "base/indices.h"
#include "base/parallel.h"
#include "geometry/box_tree.h"

namespace choron {
namespace {

/// A rigid piece may sleep once it has rested on something for so many steps, moving by less than
/// this part of its size in a second.
constexpr int kStepsToSleep = 30;
constexpr double kStillSpeed = 1e-3;

constexpr std::size_t kMostSociablePieces = 16;

bool is_still(const Piece& piece) {
    return piece.v.colwise().norm().maxCoeff() < kStillSpeed * piece.solid->size;
}

void sweep_parties(const std::vector<Meeting*>& meetings) {
    std::map<Party*, bool> wraps;
    for (const Meeting* meeting : meetings) {
        for (Party* party : {&meeting->first(), meeting->second()}) {
            if (party != nullptr && party->is_hull()) wraps[party] |= meeting->needs_wrapping();
        }
    }
    const std::vector<std::pair<Party*, bool>> sweeps(wraps.begin(), wraps.end());
    parallel_for(sweeps.size(), [&](std::size_t i) { sweeps[i].first->sweep(sweeps[i].second); });
}

}  // namespace

std::map<BodyId, Hyperplane> walls_of(const Settings& settings) {
    std::map<BodyId, Hyperplane> walls;
    if (settings.floor) walls[kFloorId] = {Vec4::UnitY(), *settings.floor};
    for (int axis = 0; axis < 4; ++axis) {
        if (!settings.walls || (axis == 1 && settings.floor)) continue;
        walls[-2 - 2 * axis] = {Vec4::Unit(axis), settings.walls->min[axis]};
    }
    for (int axis = 0; axis < 4; ++axis) {
        if (settings.walls) walls[-3 - 2 * axis] = {-Vec4::Unit(axis), -settings.walls->max[axis]};
    }
    return walls;
}

std::vector<bool> sociable_pieces(const Body& body) {
    std::vector<int> order = indices(body.pieces.size());
    std::ranges::sort(order, std::greater(),
                      [&](int i) { return body.pieces[i].solid->rest_volume; });
    std::vector<bool> is_sociable(order.size());
    for (std::size_t i = 0; i < std::min(order.size(), kMostSociablePieces); ++i)
        is_sociable[order[i]] = true;
    return is_sociable;
}

Contacts::Contacts(State& state, std::span<const std::unique_ptr<Mover>> movers) : state_(state) {
    parallel_for(movers.size(), [&](std::size_t i) {
        if (movers[i]->body().kind != Kind::kSoft) movers[i]->piece().solid->hull();
    });
    parties_.reserve(movers.size());
    for (const auto& mover : movers) parties_.emplace_back(*mover);
    for (const Body& body : state.bodies)
        std::ranges::copy(sociable_pieces(body), std::back_inserter(is_sociable_));

    const std::vector<Pair> pairs = neighbours();
    put_to_sleep(pairs);
    for (Party& party : parties_) {
        if (!party.is_asleep()) awake_.push_back(&party.mover);
    }
    search(pairs, std::vector<char>(parties_.size(), 1));
}

void Contacts::look_again() {
    const double fall = state_.settings.gravity.norm() * std::pow(state_.settings.time_step, 2);
    std::vector<char> is_new(parties_.size());
    parallel_for(parties_.size(),
                 [&](std::size_t i) { is_new[i] = parties_[i].look_again(fall) ? 1 : 0; });
    if (std::ranges::count(is_new, 1) > 0) search(neighbours(), is_new);
}

/// The pairs of pieces that may touch.
std::vector<Contacts::Pair> Contacts::neighbours() const {
    if (!state_.settings.contact || parties_.size() < 2) return {};
    std::vector<Box> boxes(parties_.size());
    std::ranges::transform(parties_, boxes.begin(), &Party::reach);
    const BoxTree tree(boxes);
    std::vector<Pair> pairs;
    for (int i = 0; i < std::ssize(parties_); ++i) {
        if (parties_[i].body.is_half_space) {
            for (int other = 0; other < std::ssize(parties_); ++other) {
                if (!parties_[other].body.is_half_space) pairs.emplace_back(other, i);
            }
            continue;
        }
        tree.for_each_meeting(boxes[i], [&](int other) {
            const bool are_siblings = &parties_[i].body == &parties_[other].body;
            if (are_siblings && !(is_sociable_[i] && is_sociable_[other])) return;
            if (other > i && !parties_[other].body.is_half_space) pairs.emplace_back(i, other);
        });
    }
    return pairs;
}

// Neighbours sleep all together or not at all.
void Contacts::put_to_sleep(std::span<const Pair> pairs) {
    const auto is_fixed = [&](int i) {
        return parties_[i].body.kind == Kind::kStatic && parties_[i].piece.v.isZero(0.0);
    };
    DisjointSets groups(static_cast<int>(parties_.size()));
    for (const auto& [a, b] : pairs) {
        if (!is_fixed(a) && !is_fixed(b)) groups.join(a, b);
    }
    const auto [group_of, count] = groups.labels();
    std::vector<bool> is_restless(count, state_.indenter.has_value());
    for (std::size_t i = 0; i < parties_.size(); ++i) {
        const Piece& piece = parties_[i].piece;
        if (piece.still_steps < kStepsToSleep || !is_still(piece)) is_restless[group_of[i]] = true;
    }
    for (std::size_t i = 0; i < parties_.size(); ++i) {
        if (!is_restless[group_of[i]]) parties_[i].put_to_sleep();
    }
}

void Contacts::meet_walls(int party, std::vector<Meeting*>& meetings) {
    Party& own = parties_[party];
    if (own.is_soft() && !state_.settings.walls) return;
    const Box box = own.reach();
    for (const auto& [id, wall] : walls_of(state_.settings)) {
        const double clearance =
            wall.signed_distance(box.centre()) - wall.normal.cwiseAbs().dot(box.size()) / 2.0;
        if (clearance > 0.0 || (id == kFloorId && own.is_soft())) continue;
        meetings.push_back(
            &meetings_.try_emplace({party, id}, state_, own, wall, id).first->second);
    }
}

/// A ball is always first, and a half-space second. Two hulls meet both ways round.
void Contacts::meet(int first, int second, std::vector<Meeting*>& meetings) {
    const auto add = [&](int a, int b) {
        meetings.push_back(
            &meetings_.try_emplace({a, b}, state_, parties_[a], parties_[b]).first->second);
    };
    if (parties_[second].is_ball() && !parties_[first].is_ball()) std::swap(first, second);
    add(first, second);
    if (first != second && parties_[first].is_hull() && parties_[second].is_hull())
        add(second, first);
}

void Contacts::search(std::span<const Pair> pairs, const std::vector<char>& is_new) {
    std::vector<char> is_folded(parties_.size());
    parallel_for(parties_.size(), [&](std::size_t i) {
        if (is_new[i] != 0 && state_.settings.contact)
            is_folded[i] = parties_[i].may_touch_itself() ? 1 : 0;
    });
    std::vector<Meeting*> meetings;
    for (int i = 0; i < std::ssize(parties_); ++i) {
        if (is_new[i] != 0 && parties_[i].yields()) meet_walls(i, meetings);
        if (is_folded[i] != 0) meet(i, i, meetings);
    }
    for (const auto& [a, b] : pairs) {
        if ((is_new[a] != 0 || is_new[b] != 0) && (parties_[a].yields() || parties_[b].yields()))
            meet(a, b, meetings);
    }

    sweep_parties(meetings);
    parallel_for(meetings.size(), [&](std::size_t i) { meetings[i]->search(); });
    for (Meeting* meeting : meetings) meeting->attach_new(contacts_);
    form_islands();
}

void Contacts::form_islands() {
    std::map<const Mover*, int> index_of;
    for (int i = 0; i < std::ssize(awake_); ++i) index_of[awake_[i]] = i;
    DisjointSets joined(static_cast<int>(awake_.size()));
    for (const Contact* contact : contacts_) {
        const auto [a, b] = contact->movers;
        if (a != nullptr && b != nullptr) joined.join(index_of[a], index_of[b]);
    }
    const auto [island_of, count] = joined.labels();
    islands_.assign(count, {});
    for (std::size_t i = 0; i < awake_.size(); ++i)
        islands_[island_of[i]].members.push_back(awake_[i]);
    for (Contact* contact : contacts_) {
        const Mover* any = contact->movers[contact->movers[0] == nullptr ? 1 : 0];
        islands_[island_of[index_of[any]]].contacts.push_back(contact);
    }
}

void Contacts::finish() {
    for (Party& party : parties_) {
        if (!party.is_asleep()) party.piece.touches.clear();
    }
    std::vector<bool> is_borne(parties_.size());
    for (const auto& [pair, meeting] : meetings_) {
        if (meeting.first().is_asleep() || !meeting.remember()) continue;
        is_borne[pair.first] = true;
        if (pair.second >= 0) is_borne[pair.second] = true;
    }
    for (std::size_t i = 0; i < parties_.size(); ++i) {
        if (parties_[i].is_asleep()) continue;
        Piece& piece = parties_[i].piece;
        const auto own = meetings_.find({i, i});
        parties_[i].keep_leeway(own != meetings_.end(),
                                own != meetings_.end() && !own->second.is_empty());
        if (parties_[i].mover.diverged()) piece.touches.clear();
        std::ranges::sort(piece.touches, {}, [](const Touch& touch) {
            return std::pair(touch.other, touch.features);
        });
        piece.beat = (piece.beat % kOverlapInterval + 1) % kOverlapInterval;
        const bool rests = parties_[i].body.kind == Kind::kRigid && is_borne[i] &&
                           parties_[i].mover.is_left_alone() && is_still(piece);
        piece.still_steps = rests ? std::min(kStepsToSleep, piece.still_steps + 1) : 0;
    }
}

}  // namespace choron
