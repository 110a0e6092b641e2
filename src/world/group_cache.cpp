// What a group hands on to the next step: warm starts, and sleep.

#include <algorithm>
#include <utility>

#include "bodies/tolerances.h"
#include "world/group.h"

namespace choron {
namespace {

void sort_contacts(SolverCache& cache) {
    std::ranges::sort(cache.contacts, {},
                      [](const CachedContact& own) { return std::pair(own.other, own.features); });
}

}  // namespace

void Group::remember_points(const ContactPair& pair, const Member& member) {
    Piece& piece = member.body->piece();
    for (const ContactPoint& point : pair.points) {
        const bool pushes = point.force.dot(point.normal) > 0.0 && point.force.allFinite();
        if (!pushes && point.features.second != Features::kBuried) continue;
        const Vec4 position = member.rigid != nullptr
                                  ? member.rigid->pose().at(pair.first->to_rest(point.positions[0]))
                                  : point.blends[0].at(piece.x);
        piece.cache.contacts.push_back({pair.second->id, point.features, position, point.normal,
                                        pushes ? point.force : Vec4::Zero(),
                                        pushes ? point.overlap : 0.0});
    }
}

/// Writes the pieces' caches, once they have moved.
void Group::remember() {
    std::vector<const ContactPair*> with_itself(members_.size());
    for (const Member& member : members_) member.body->piece().cache.contacts.clear();
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        const ContactPair& pair = pairs_[i];
        const int member = seats_[pair_colliders_[i][0]].member;
        if (pair.first == pair.second) with_itself[member] = &pair;
        remember_points(pair, members_[member]);
    }
    for (const auto& [constraint, grab, pinned_vertex] : holds_) {
        const Anchor& anchor = constraint.anchors[0];
        if (grab != nullptr) {
            grab->force = anchor.body->diverged() ? Vec4::Zero() : constraint.force;
        } else {
            anchor.body->piece().cache.contacts.push_back({{ColliderId::kPins},
                                                           {.first = pinned_vertex},
                                                           anchor.position,
                                                           Vec4::Zero(),
                                                           constraint.force});
        }
    }
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const Member& member = members_[i];
        SolverCache& cache = member.body->piece().cache;
        if (member.body->diverged()) cache.contacts.clear();
        sort_contacts(cache);
        const Collider& own = collision_.colliders[member.proxy];
        if (own.surface == nullptr) continue;
        cache.leeway = own.surface->next_leeway(
            with_itself[i] != nullptr, with_itself[i] != nullptr && !with_itself[i]->points.empty(),
            !cache.contacts_with(own.id).empty());
    }
}

/// A pair that bounced, and is apart again, has still touched in this step.
void Group::show_impacts() {
    std::erase_if(impacts_, [](const auto& own) {
        return !own.first->cache.contacts_with(own.second.other).empty();
    });
    for (const auto& [piece, contact] : impacts_) piece->cache.contacts.push_back(contact);
    for (const auto& [piece, contact] : impacts_) sort_contacts(piece->cache);
}

void Group::update_sleep() {
    const Settings& settings = state_.settings;
    const double fastest = kRestingFall * settings.time_step * settings.gravity.norm();
    bool all_rest = !has_soft_members_;
    for (const Member& member : members_) {
        SolverCache& cache = member.body->piece().cache;
        cache.beat = (cache.beat % kOverlapInterval + 1) % kOverlapInterval;
        if (member.rigid == nullptr) continue;
        const RigidPose& pose = member.rigid->pose();
        const double speed = pose.velocity.norm() + pose.spin.norm() * member.rigid->radius();
        const bool rests =
            speed <= std::min(fastest, kRestingSpeed * member.body->body().rest_box.size().norm());
        cache.still_steps = rests ? std::min(kStepsToSleep - 1, cache.still_steps) + 1 : 0;
        all_rest = all_rest && cache.still_steps == kStepsToSleep;
    }
    if (!all_rest) return;
    for (const Member& member : members_) {
        Piece& piece = member.body->piece();
        const RigidPose& pose = member.rigid->pose();
        piece.pose = RigidPose{pose.pivot, pose.rotation, pose.position};
        piece.cache.is_asleep = true;
    }
}

}  // namespace choron
