// What a group hands on to the next step: warm starts, and sleep.

#include <algorithm>
#include <set>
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
                                  : point.embedded[0].at(piece.x());
        piece.cache.contacts.push_back({pair.second->id, point.features, position, point.normal,
                                        pushes ? point.force : Vec4::Zero(),
                                        pushes ? point.overlap : 0.0});
    }
}

/// Writes the pieces' caches, once they have moved.
void Group::remember() {
    std::vector<std::vector<const ContactPair*>> pairs_of(members_.size());
    for (std::size_t i = 0; i < pairs_.size(); ++i)
        pairs_of[seats_[pair_colliders_[i][0]].member].push_back(&pairs_[i]);
    for (const Member& member : members_) member.body->piece().cache.contacts.clear();
    for (const Attachment& attachment : attachments_) {
        const Constraint& constraint = attachment.constraints.front();
        const Anchor& anchor = constraint.anchors[0];
        if (attachment.joint != nullptr) {
            const bool is_half = islands_[island_of_[attachment.member]].is_articulated();
            attachment.joint->bear(attachment.constraints, is_half ? time_step_ / 2.0 : time_step_);
        } else if (attachment.grab != nullptr) {
            attachment.grab->force = anchor.body->diverged() ? Vec4::Zero() : constraint.force;
        } else {
            anchor.body->piece().cache.contacts.push_back({{ColliderId::kPins},
                                                           {.first = attachment.pinned_vertex},
                                                           anchor.position,
                                                           Vec4::Zero(),
                                                           constraint.force});
        }
    }
    for_each_member([&](std::size_t i) {
        const Member& member = members_[i];
        bool meets_itself = false;
        for (const ContactPair* pair : pairs_of[i]) {
            remember_points(*pair, member);
            meets_itself |= pair->first == pair->second && !pair->points.empty();
        }
        SolverCache& cache = member.body->piece().cache;
        if (member.body->diverged()) cache.contacts.clear();
        sort_contacts(cache);
        const Collider& own = collision_.colliders[member.proxy];
        if (own.surface != nullptr)
            cache.leeway =
                own.surface->next_leeway(meets_itself, !cache.contacts_with(own.id).empty());
    });
}

/// A pair that bounced, and is apart again, has still touched in this step.
void Group::show_impacts() {
    std::erase_if(impacts_, [](const auto& own) {
        return !own.first->cache.contacts_with(own.second.other).empty();
    });
    for (const auto& [piece, contact] : impacts_) piece->cache.contacts.push_back(contact);
    for (const auto& [piece, contact] : impacts_) sort_contacts(piece->cache);
}

bool Group::rests(const Member& member, bool touches_mesh) const {
    const Settings& settings = state_.settings;
    const double slowest = std::min(kRestingFall * settings.time_step * settings.gravity.norm(),
                                    kRestingSpeed * member.body->body().rest_box.size().norm());
    if (member.rigid != nullptr) {
        const RigidPose& pose = member.rigid->pose();
        return pose.velocity.norm() + pose.spin.norm() * member.rigid->radius() <= slowest;
    }
    const SoftStep& soft = member.soft();
    SolverCache& cache = soft.piece().cache;
    if (cache.still_steps == 0) cache.creep.setZero();
    cache.creep += soft.mean_move();
    const double creep = cache.creep.norm() / (kStepsToSleep * settings.time_step);
    return state_.step >= soft.piece().calm_until &&
           (touches_mesh
                ? soft.mean_speed() <= kTrembling * slowest && creep <= kRestingCreep * slowest
                : soft.mean_speed() <= kLoneRestingShare * slowest);
}

void Group::update_sleep() {
    std::vector<bool> touches_mesh(members_.size());
    for (std::size_t i = 0; i < pairs_.size() && has_soft_members_; ++i) {
        if (pairs_[i].points.empty() || pairs_[i].second->type >= Collider::kBall) continue;
        for (const int index : pair_colliders_[i]) {
            if (member_of(index) != nullptr) touches_mesh[seats_[index].member] = true;
        }
    }
    std::set<int> restless;
    for (std::size_t i = 0; i < members_.size(); ++i) {
        SolverCache& cache = members_[i].body->piece().cache;
        cache.beat = (cache.beat % kOverlapInterval + 1) % kOverlapInterval;
        const int longer = std::min(kStepsToSleep - 1, cache.still_steps) + 1;
        cache.still_steps = rests(members_[i], touches_mesh[i]) ? longer : 0;
        if (cache.still_steps < kStepsToSleep) restless.insert(members_[i].neighbourhood);
    }
    for (const Member& member : members_) {
        if (restless.contains(member.neighbourhood)) continue;
        Piece& piece = member.body->piece();
        if (const std::optional<RigidPose> pose = piece.pose)
            piece.pose = RigidPose{pose->pivot, pose->rotation, pose->position};
        piece.v.edit().setZero();
        piece.cache.is_asleep = true;
    }
}

}  // namespace choron
