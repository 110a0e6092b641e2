// Which of a group's soft pieces take the two stages of the second-order step, and which a whole
// implicit Euler step. The members of an island must agree.

#include <algorithm>

#include "base/parallel.h"
#include "world/group.h"

namespace choron {
namespace {

/// A piece's matrix is factored for stages again once they would have suited it for so many steps.
constexpr int kStepsToStages = 10;

}  // namespace

// Stages would turn a contact that they cannot follow into a bounce of up to 1.41 times its speed.
// The faces of a cut rub on each other, and a heap of them comes to rest sooner without.
std::vector<char> Group::suits_stages(const DisjointSets::Labels& islands) const {
    std::vector<char> suits(islands.count, 1);
    for (std::size_t i = 0; i < members_.size(); ++i) {
        const Member& own = members_[i];
        if (own.rigid != nullptr || own.body->piece().solid->is_affine() ||
            own.soft().system().cannot_ring() || own.soft().is_overstrained())
            suits[islands.of_item[i]] = 0;
    }
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        const auto [first, second] = pair_colliders_[i];
        char& own = suits[islands.of_item[seats_[first].member]];
        if (own == 0 || pairs_[i].points.empty()) continue;
        const bool is_between_members = first != second && member_of(second) != nullptr;
        for (const Member* member : {member_of(first), member_of(second)}) {
            if (member != nullptr &&
                (member->soft().system().is_quick() || member->soft().is_too_fast() ||
                 (is_between_members && member->body->body().pieces.size() > 1)))
                own = 0;
        }
    }
    return suits;
}

void Group::begin_stages() {
    if (gpu_ != nullptr) search_half_spaces_for_gpu();
    const DisjointSets::Labels islands = find_islands();
    std::vector<char> suits = suits_stages(islands);
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (members_[i].body->piece().cache.takes_whole_steps) suits[islands.of_item[i]] = 0;
    }
    std::vector<char> is_staged(members_.size());
    parallel_for(members_.size(), [&](std::size_t i) {
        is_staged[i] = suits[islands.of_item[i]];
        if (members_[i].rigid == nullptr)
            members_[i].soft().begin(is_staged[i] != 0 ? TimeStage::kFirst : TimeStage::kWhole);
    });
    clock_.end(StepStage::kPredict);
    if (std::ranges::count(is_staged, 1) > 0) take_first_stage(is_staged);
}

// The contacts that were found for the whole step serve it. Its forces are the second's warm start.
void Group::take_first_stage(std::span<const char> is_staged) {
    is_in_first_stage_ = true;
    time_step_ = kStageShare * time_left_;
    attachments_ = make_attachments(0.0, is_staged);
    form_islands();
    for (int i = 0; iterate(i); ++i) relinearise_among_soft();
    keep_forces();
    for (const Attachment& attachment : attachments_) {
        if (attachment.joint != nullptr) attachment.joint->bear(attachment.constraints, 0.0);
        if (attachment.grab != nullptr && attachment.constraints.front().force.allFinite())
            attachment.grab->force = attachment.constraints.front().force;
    }
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        if (member_of(pair_colliders_[i][0])->stage() != TimeStage::kFirst) continue;
        for (ContactPoint& point : pairs_[i].points) point.early_force = point.force;
    }
    is_in_first_stage_ = false;
    time_step_ = time_left_;
    parallel_for(members_.size(), [&](std::size_t i) {
        if (is_staged[i] != 0) members_[i].soft().begin(TimeStage::kSecond);
    });
    clock_.end(StepStage::kSolve);
}

/// A later search may have joined pieces that began in different ways.
void Group::agree_on_stages() {
    std::vector<char> is_whole(islands_.size());
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (members_[i].stage() == TimeStage::kWhole) is_whole[island_of_[i]] = 1;
    }
    for (std::size_t i = 0; i < members_.size(); ++i) {
        if (is_whole[island_of_[i]] == 0) continue;
        islands_[island_of_[i]].is_idle = is_in_first_stage_;
        if (members_[i].stage() != TimeStage::kWhole) members_[i].soft().begin(TimeStage::kWhole);
    }
}

/// Takes the step again, whole, where the stages have met such a contact or have gained energy.
void Group::check_stages() {
    const std::vector<char> suits = suits_stages({island_of_, static_cast<int>(islands_.size())});
    for (std::size_t i = 0; i < members_.size(); ++i) {
        Piece& piece = members_[i].body->piece();
        SolverCache& cache = piece.cache;
        const bool waits =
            cache.takes_whole_steps && suits[island_of_[i]] != 0 && piece.incisions.empty();
        cache.misfit_steps = waits ? std::min(kStepsToStages - 1, cache.misfit_steps) + 1 : 0;
        if (cache.misfit_steps == kStepsToStages) cache.takes_whole_steps = false;
    }
    parallel_for(islands_.size(), [&](std::size_t i) {
        Island& island = islands_[i];
        island.is_idle =
            island.stage() == TimeStage::kWhole || (suits[i] != 0 && island.limit_staged_energy());
        if (!island.is_idle) island.restart();
    });
    solve();
}

/// What is kept of a contact's force is its mean over the step.
void Group::average_forces() {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        if (member_of(pair_colliders_[i][0])->stage() != TimeStage::kSecond) continue;
        for (ContactPoint& point : pairs_[i].points)
            point.force +=
                (1.0 - kStageShare) * (point.early_force.value_or(point.force) - point.force);
    }
}

}  // namespace choron
