#include "physics/solver/island.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/parallel.h"

namespace choron {
namespace {

/// Passes for the velocities. Each leaves a tenth of the error.
constexpr int kReboundPasses = 3;

}  // namespace

/// The members' links, and then the contacts, as springs on the members' models.
struct Island::Ties {
    /// The forces that would satisfy them all, less those that they have.
    Points solve() const {
        Points change = solve_springs(springs, bodies);
        for (int i = 0; i < change.cols(); ++i) change.col(i) -= links[i]->force;
        return change;
    }

    void apply(const Points& change) const {
        for (int i = 0; i < change.cols(); ++i) links[i]->force += change.col(i);
    }

    std::vector<Mover::Model> models;
    std::vector<RigidResponse> bodies;
    std::vector<MountedSpring> springs;
    std::vector<Link*> links;
};

Island::Ties Island::tie(const std::vector<Mover*>& movers, const std::vector<Contact*>& between) {
    Ties ties;
    for (Mover* mover : movers) {
        mover->seat_ = static_cast<int>(ties.models.size());
        const Mover::Model& model = ties.models.emplace_back(mover->model());
        ties.bodies.push_back(model.rigid);
        for (Link& link : mover->links_) {
            const Vec4 position = link.point.at(model.x);
            ties.springs.push_back({{link, position, model.softness * link.dimple},
                                    {{{mover->seat_, position - model.rigid.centre}}}});
            ties.links.push_back(&link);
        }
    }
    for (Contact* contact : between) {
        std::array<Mount, 2> mounts;
        Vec4 apart = Vec4::Zero();
        double dimple = 0.0;
        for (const int side : {0, 1}) {
            const Mover* mover = contact->movers[side];
            if (mover == nullptr) continue;
            const Mover::Model& model = ties.models[mover->seat_];
            const Vec4 position = contact->points[side].at(model.x);
            apart += side == 0 ? position : -position;
            dimple += model.softness * contact->dimples[side];
            if (contact->movers[0] != contact->movers[1])
                mounts[side] = {mover->seat_, position - model.rigid.centre};
        }
        ties.springs.push_back({{contact->link, apart, dimple}, mounts});
        ties.links.push_back(&contact->link);
    }
    return ties;
}

bool Island::wants(int iteration) const {
    return std::ranges::any_of(members,
                               [&](const Mover* mover) { return mover->wants(iteration); });
}

void Island::iterate() {
    parallel_for(members.size(), [&](std::size_t i) {
        members[i]->aim();
        members[i]->find_contacts();
    });
    if (contacts.empty()) return members.front()->advance();
    advance();
}

void Island::advance() {
    const bool is_free = contacts.empty() && members.front()->links_.empty();
    const Ties ties = is_free ? Ties() : tie(members, contacts);
    const Points change = is_free ? Points(4, 0) : ties.solve();
    const double part = is_free ? 0.0 : believable_part(ties, change);

    std::vector<char> has_moved(members.size());
    parallel_for(members.size(),
                 [&](std::size_t i) { has_moved[i] = members[i]->take_move(part) ? 1 : 0; });
    if (std::ranges::count(has_moved, 1) > 0) {
        ties.apply(part * change);
    } else if (contacts.empty()) {
        return;
    }
    parallel_for(members.size(), [&](std::size_t i) { members[i]->move_rigidly(); });
}

// One more solve shows how each piece really answers the new forces. If they give more than their
// models did, only a part of the change is made, as by an exact line search.
double Island::believable_part(const Ties& ties, const Points& change) const {
    struct Share {
        std::vector<PointForce> forces;
        Vec10 load = Vec10::Zero();
        double dimples = 0.0;
        double measured = 0.0;
    };
    std::vector<Share> shares(members.size());
    const auto add = [&](const Mover& mover, BlendView point, const Vec4& force, double dimple) {
        if (force.isZero(0.0)) return;
        const Mover::Model& model = ties.models[mover.seat_];
        Share& share = shares[mover.seat_];
        share.forces.push_back({point, force});
        share.load += wrench(point.at(model.x) - model.rigid.centre, force);
        share.dimples += dimple * force.squaredNorm();
    };

    double known = 0.0;
    Eigen::Index next = 0;
    for (const Mover* mover : members) {
        for (const Link& link : mover->links_) {
            known += link.give * change.col(next).squaredNorm();
            add(*mover, link.point, change.col(next++), link.dimple);
        }
    }
    for (const Contact* contact : contacts) {
        const Vec4 force = change.col(next++);
        for (const int side : {0, 1}) {
            if (contact->movers[side] == nullptr) continue;
            add(*contact->movers[side], {contact->points[side].terms}, side == 0 ? force : -force,
                contact->dimples[side]);
        }
    }
    parallel_for(members.size(), [&](std::size_t i) {
        if (shares[i].dimples > 0.0)
            shares[i].measured = members[i]->feel(shares[i].forces, shares[i].dimples);
    });

    double expected = 0.0;
    double measured = 0.0;
    for (std::size_t i = 0; i < members.size(); ++i) {
        known += shares[i].load.dot(ties.bodies[i].compliance * shares[i].load);
        expected += ties.models[i].softness * shares[i].dimples;
        measured += shares[i].measured;
    }
    return measured <= expected ? 1.0 : (known + expected) / (known + measured);
}

// The step so far has brought rigid sides just to touch, or has moved them out of each other. That
// says nothing of the speed at which they should part, so the same problem is solved for that.
// Soft sides bounce by themselves, and their forces stay as they are.
void Island::rebound() {
    const auto matters = [](const Contact* contact) {
        return contact->rebound != 0.0 && (contact->link.pushes() || contact->rebound < 0.0);
    };
    if (std::ranges::none_of(contacts, matters)) return;

    std::vector<Mover*> rigid;
    std::ranges::copy_if(members, std::back_inserter(rigid), &Mover::fix_position);
    std::vector<Contact*> hard;
    for (Contact* contact : contacts) {
        if (matters(contact)) contact->link.anchor += contact->rebound * contact->link.normal;
        const auto is_hard = [](const Mover* mover) {
            return mover == nullptr || mover->body().kind != Kind::kSoft;
        };
        if (std::ranges::all_of(contact->movers, is_hard)) hard.push_back(contact);
    }
    for (int pass = 0; pass < kReboundPasses; ++pass) {
        const Ties ties = tie(rigid, hard);
        ties.apply(ties.solve());
        for (Mover* mover : rigid) mover->move_rigidly();
    }
}

}  // namespace choron
