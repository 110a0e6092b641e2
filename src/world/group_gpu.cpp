// The islands of a group that iterate on the GPU. A run of theirs takes the place of many
// iterations, in which no half-space can be searched.

#include <cmath>

#include "bodies/tolerances.h"
#include "linalg/point_sums.h"
#include "world/group.h"

namespace choron {

bool Group::is_on_gpu(const Island& island) const {
    return gpu_ != nullptr && GpuSolver::takes(island.soft_members());
}

bool Group::is_done_on_gpu(const Island& island) const {
    return is_on_gpu(island) && gpu_->iterations_for(island) == 0;
}

/// Returns whether any island had a use for it.
bool Group::run_on_gpu() {
    std::vector<IslandRun> runs;
    for (std::size_t i = 0; i < islands_.size(); ++i) {
        const int iterations = is_on_gpu(islands_[i]) ? gpu_->iterations_for(islands_[i]) : 0;
        if (iterations == 0) continue;
        for (const int pair : watching_pairs_[i]) {
            const std::size_t known = pairs_[pair].points.size();
            search_half_space_ahead(pair);
            add_constraints(pair, known);
        }
        runs.push_back({&islands_[i], iterations, time_step_});
    }
    if (!runs.empty()) gpu_->run(runs);
    return !runs.empty();
}

/// The choice of stages must know of the contacts that the first run will be given.
void Group::search_half_spaces_for_gpu() {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
        const Member& own = *member_of(pair_colliders_[i][0]);
        if (own.rigid == nullptr && pairs_[i].second->type == Collider::kHalfSpace &&
            GpuSolver::takes(std::array{&own.soft()}))
            search_half_space_ahead(i);
    }
}

/// Adds all the points that could get there by going as far again.
void Group::search_half_space_ahead(std::size_t pair) {
    const SoftStep& own = member_of(pair_colliders_[pair][0])->soft();
    const Points& x = own.positions();
    const Solid& solid = *own.piece().solid;
    const double furthest = std::sqrt(largest_over_points(x.cols(), [&](Eigen::Index i) {
        return (x.col(i) - own.piece().x().col(i)).squaredNorm();
    }));
    const double margin =
        furthest + state_.settings.gravity.norm() * time_left_ * time_left_ + kSlop * solid.size;
    const Points lowered = combined(x, 0.0, x, -margin * pairs_[pair].second->normal());
    pairs_[pair].collide_half_space(lowered, solid.loose_bounds(lowered), time_step_);
}

}  // namespace choron
