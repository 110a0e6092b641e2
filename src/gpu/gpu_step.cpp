#include "gpu/gpu_step.h"

#include <algorithm>
#include <utility>

namespace choron {

bool GpuStep::covers(const PieceSystem& system) {
    using enum Model;
    constexpr std::array kModels{
        kArap, kCorotational, kStvk, kHencky, kNeoHookean, kNeoHookeanOgden, kStableNeoHookean};
    const PieceSystem::Inputs& inputs = system.inputs();
    return !inputs.solid->is_sheet() && !inputs.plastic && !system.needs_doubles() &&
           !system.free_vertices().empty() &&
           std::ranges::all_of(inputs.materials, [&](const Material& own) {
               return std::ranges::count(kModels, own.model) > 0;
           });
}

void GpuStep::begin(TimeStage stage) {
    ProjectiveStep::begin(stage);
    iterations_taken_ = 0;
    if (stage != TimeStage::kSecond) memory = {memory.first_field};
}

void GpuStep::find_direction() {
    ++iterations_taken_;
    ProjectiveStep::find_direction();
}

int GpuStep::iterations_left() const {
    int count = 0;
    while (wants(iterations_taken_ + count)) ++count;
    return count;
}

void GpuStep::accept(Answer answer) {
    iterations_taken_ += answer.iterations;
    x_ = std::move(answer.x);
    is_evaluated_ = false;
    elastic_energy_ = answer.energy;
    stored_energy_ = answer.stored_energy;
    softness_ = answer.softness;
    if (stage() != TimeStage::kSecond)
        start_stored_energy_ = answer.shape_energy / system_.inputs().stiffening;
}

}  // namespace choron
