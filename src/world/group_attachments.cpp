// A group's grabs, pins and joints.

#include <algorithm>
#include <map>

#include "bodies/joining.h"
#include "world/constraints.h"
#include "world/group.h"

namespace choron {
namespace {

/// A kick is found again until the drift would leave its joints open by less than so many slops.
constexpr double kCurvatureTolerance = 0.05;
constexpr int kMostCurvaturePasses = 8;
constexpr int kMostRetries = 3;

constexpr double kNoLimit = std::numeric_limits<double>::infinity();

/// Of a pin or a grab on a rigid piece.
double follow_own_curvature(Constraint& constraint) {
    const Anchor& anchor = constraint.anchors[0];
    const Vec4 curvature = static_cast<RigidStep*>(anchor.body)->curvature_at(anchor.position);
    return (std::exchange(constraint.curvature, curvature) - curvature).norm() / constraint.slop;
}

/// The contacts that pushed, carried along by the drift.
void add_bearing_contacts(const Island& before, Island& after) {
    for (const Constraint& own : before.constraints) {
        if (own.id.source < 0 || !own.pushes()) continue;
        for (Anchor& anchor : after.constraints.emplace_back(own).anchors) {
            if (anchor.body != nullptr)
                anchor.position += static_cast<RigidStep*>(anchor.body)->last_shift();
        }
    }
}

}  // namespace

void Group::add_joint(const JointEdge& edge) {
    std::array<JointStep::Side, 2> sides;
    std::vector<int> own;
    for (const int side : {0, 1}) {
        const int proxy = edge.proxies[side];
        if (proxy == JointEdge::kWorld) continue;
        sides[side].piece = collision_.proxies[proxy].piece;
        if (member_of(proxy) == nullptr) continue;
        Member& member = members_[own.emplace_back(seats_[proxy].member)];
        member.has_joint = true;
        sides[side].body = member.body;
    }
    joints_.push_back({{*edge.joint, sides, state_.settings.time_step}, {own.front(), own.back()}});
    if (excludes_contact(*edge.joint, state_))
        excluded_.insert(std::minmax(edge.proxies[0], edge.proxies[1]));
}

// A moving pin's speed at the end of a substep is the mean of half a substep either side.
void Group::add_own_attachments(int member, double elapsed, bool is_settling,
                                std::vector<Attachment>& attachments) {
    const Member& own = members_[member];
    Proxy& proxy = collision_.proxies[own.proxy];
    for (auto& [id, grab] : state_.grabs) {
        if (proxy.id == ColliderId{grab.body, grab.piece})
            attachments.push_back(
                {{grab_constraint(grab, *own.body, state_.settings, time_step_)}, member, &grab});
    }
    if (own.rigid == nullptr || proxy.piece->pinned.empty()) return;
    const double later =
        state_.settings.time_step - elapsed - (is_settling ? 0.5 : 1.0) * time_step_;
    for (const int place : proxy.pin_supports()) {
        const PinnedVertex& held = proxy.piece->pinned[place];
        attachments.push_back({{pin_constraint(held, *own.rigid, state_, time_step_, later)},
                               member,
                               nullptr,
                               held.vertex});
    }
}

/// The members must just have begun a substep. If none are flagged, all are wanted.
std::vector<Group::Attachment> Group::make_attachments(double elapsed,
                                                       std::span<const char> is_wanted,
                                                       bool is_settling) {
    std::vector<Attachment> attachments;
    const auto wants = [&](int member) { return is_wanted.empty() || is_wanted[member] != 0; };
    for (int i = 0; i < std::ssize(members_); ++i) {
        if (wants(i)) add_own_attachments(i, elapsed, is_settling, attachments);
    }
    std::map<SolverBody*, RigidStep::Sway> sways;
    for (auto& [joint, members] : joints_) {
        if (joint.joint().is_broken || !wants(members[0])) continue;
        attachments.push_back({.constraints = joint.make_constraints(time_step_, elapsed),
                               .member = members[0],
                               .joint = &joint});
        if (!is_settling) joint.follow_curvature(attachments.back().constraints);
        for (const int side : {0, 1}) {
            SolverBody* const body = joint.side(side).body;
            if (body != nullptr && !body->is_soft()) joint.add_sway(side, sways[body]);
        }
    }
    for (const auto& [body, sway] : sways) static_cast<RigidStep*>(body)->steady(sway);
    return attachments;
}

// Their sources are negative. Those that follow each other between the same bodies share one.
void Group::add_attachments(std::span<Attachment> attachments,
                            const std::function<Island&(int)>& island_of) {
    for (Attachment& attachment : attachments) {
        std::vector<Constraint>& all = island_of(attachment.member).constraints;
        attachment.place = all.size();
        for (Constraint own : attachment.constraints) {
            const bool goes_on =
                !all.empty() && std::ranges::equal(own.anchors, all.back().anchors, {},
                                                   &Anchor::body, &Anchor::body);
            own.id.source = goes_on ? all.back().id.source : -1 - static_cast<int>(all.size());
            all.push_back(own);
        }
    }
}

std::span<Constraint> Group::constraints_of(const Attachment& attachment) {
    return std::span(islands_[island_of_[attachment.member]].constraints)
        .subspan(attachment.place, attachment.constraints.size());
}

/// The iteration of SHAKE, in which forces keep the directions that they had at the start. Returns
/// by how many slops each island's joints may be left open.
std::vector<double> Group::follow_curvature() {
    std::vector<double> gaps(islands_.size(), kNoLimit);
    std::vector<char> is_done(islands_.size());
    for (int pass = 0; pass < kMostCurvaturePasses; ++pass) {
        std::vector<double> changes(islands_.size());
        for (const Attachment& attachment : attachments_) {
            const int island = island_of_[attachment.member];
            if (!islands_[island].is_articulated() || is_done[island] != 0) continue;
            const std::span<Constraint> own = constraints_of(attachment);
            const double change = attachment.joint != nullptr
                                      ? attachment.joint->follow_curvature(own)
                                      : follow_own_curvature(own.front());
            changes[island] = std::max(changes[island], change);
        }
        for (std::size_t i = 0; i < islands_.size(); ++i) {
            if (is_done[i] != 0) continue;
            const bool gains = changes[i] < std::exchange(gaps[i], changes[i]);
            is_done[i] = gains && changes[i] > kCurvatureTolerance ? 0 : 1;
            if (is_done[i] == 0) islands_[i].advance();
        }
    }
    return gaps;
}

/// An island with soft members iterates anyway.
void Group::relinearise_among_soft() {
    for (const Attachment& attachment : attachments_) {
        if (attachment.joint != nullptr &&
            islands_[island_of_[attachment.member]].has_soft_members())
            attachment.joint->relinearise(constraints_of(attachment));
    }
}

// SHAKE fails where a load comes suddenly, as when a chain snaps taut. The substep is then tried
// again, shorter if it can be, and steadied for the load that was found. RATTLE's energy wavers but
// does not drift, so it is limited only where the substep is still too long for the motion.
void Group::close_joints(double shortest) {
    std::vector<double> gaps = follow_curvature();
    for (int retry = 0; retry < kMostRetries && std::ranges::max(gaps) > 1.0; ++retry) {
        for (const Attachment& attachment : attachments_) {
            if (attachment.joint != nullptr)
                attachment.joint->bear(constraints_of(attachment), 0.0);
        }
        keep_forces();
        shorten(std::max(time_step_ / 2.0, shortest));
        solve();
        gaps = follow_curvature();
    }
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (members_[i].rigid != nullptr && members_[i].rigid->lent_share() > 0.0)
            gaps[island_of_[i]] = kNoLimit;
    }
    most_energies_.assign(islands_.size(), kNoLimit);
    for (std::size_t i = 0; i < islands_.size(); ++i) {
        if (islands_[i].is_articulated() && gaps[i] > 1.0)
            most_energies_[i] = islands_[i].available_energy();
    }
}

/// Breaks the joint that the last impact has overloaded most, if there is one.
bool Group::break_under_blow() {
    const auto load = [&](const Attachment& attachment) {
        return attachment.joint == nullptr
                   ? 0.0
                   : attachment.joint->force_of_blow(constraints_of(attachment)).norm() /
                         attachment.joint->joint().breaks_at;
    };
    const auto worst = std::ranges::max_element(attachments_, {}, load);
    if (worst == attachments_.end() || !(load(*worst) > 1.0)) return false;
    worst->joint->joint().is_broken = true;
    attachments_.erase(worst);
    return true;
}

void Group::settle() {
    if (std::ranges::none_of(islands_, &Island::is_articulated)) return;
    std::vector<Island> settling(islands_.size(), Island(state_.settings, time_step_, is_crowded_));
    std::vector<char> is_settling(members_.size());
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (!islands_[island_of_[i]].is_articulated()) continue;
        is_settling[i] = 1;
        members_[i].rigid->begin(time_step_);
        settling[island_of_[i]].add(*members_[i].body);
    }
    std::vector<Attachment> attachments =
        make_attachments(state_.settings.time_step - time_left_ + time_step_, is_settling, true);
    for (const auto& [joint, members] : joints_) {
        if (!joint.joint().is_broken && is_settling[members[0]] != 0 && members[0] != members[1])
            RigidStep::damp_shiver(*members_[members[0]].rigid, *members_[members[1]].rigid);
    }
    add_attachments(attachments,
                    [&](int member) -> Island& { return settling[island_of_[member]]; });
    for (std::size_t i = 0; i < islands_.size(); ++i) {
        if (!islands_[i].is_articulated()) continue;
        add_bearing_contacts(islands_[i], settling[i]);
        settling[i].begin();
        settling[i].settle(most_energies_[i]);
    }
    for (const Attachment& attachment : attachments) {
        if (attachment.joint == nullptr) continue;
        const std::span all(settling[island_of_[attachment.member]].constraints);
        attachment.joint->bear(all.subspan(attachment.place, attachment.constraints.size()),
                               time_step_ / 2.0);
    }
}

}  // namespace choron
