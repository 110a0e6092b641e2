#include "gpu/gpu_solver.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace choron {

GpuSolver::GpuSolver() : device_(Device::open()), log_{device_->name()} {}

// A power of two changes no digits, so bodies that do not touch cannot round each other.
void GpuSolver::begin_step(const State& state) {
    double heaviest = std::numeric_limits<double>::min();
    for (const Body& body : state.bodies) {
        if (body.kind != Kind::kSoft) continue;
        for (const Piece& piece : body.pieces)
            heaviest = std::max(heaviest, body.materials[0].density * piece.solid->rest_volume);
    }
    device_->begin_step(std::exp2(std::logb(heaviest / std::pow(state.settings.time_step, 2))));
    room_ = device_->most_elements();
    in_this_step_ = {};
}

std::unique_ptr<SoftStep> GpuSolver::make_step(const Settings& settings, Body& body, Piece& piece,
                                               PieceSystem& system) {
    // A vertex's arrays take the room of six elements, in a buffer of their own.
    const SolidMesh& mesh = piece.solid->mesh;
    const int elements = std::max(mesh.element_count(), 6 * mesh.vertex_count());
    if (!GpuStep::covers(system) || elements > room_)
        return std::make_unique<ProjectiveStep>(settings, body, piece, system);
    room_ -= elements;
    return std::make_unique<GpuStep>(settings, body, piece, system);
}

bool GpuSolver::takes(std::span<SoftStep* const> members) {
    int elements = 0;
    for (const SoftStep* member : members) {
        if (dynamic_cast<const GpuStep*>(member) == nullptr) return false;
        elements += member->piece().solid->mesh.element_count();
    }
    return elements >= kLeastElements;
}

int GpuSolver::iterations_for(const Island& island) const {
    if (island.is_idle) return 0;
    int left = 0;
    int taken = 0;
    for (const SoftStep* member : island.soft_members()) {
        left = std::max(left, static_cast<const GpuStep*>(member)->iterations_left());
        taken = std::max(taken, static_cast<const GpuStep*>(member)->iterations_taken());
    }
    if (left == 0)
        return island.waits_for_joints(taken) ? (island.settings().iterations + 1) / 2 : 0;
    return island.stage() == TimeStage::kWhole && !has_run() ? (left + 1) / 2 : left;
}

void GpuSolver::run(std::span<const IslandRun> runs) {
    const auto [dispatches, waited_ms] = device_->run(runs);
    log_.waited_ms += waited_ms;
    in_this_step_.dispatches += dispatches;
    ++in_this_step_.read_backs;
}

void GpuSolver::end_step(std::span<const std::unique_ptr<SoftStep>> steps) {
    for (const std::unique_ptr<SoftStep>& step : steps) {
        if (step == nullptr) continue;
        const auto* const own = dynamic_cast<const GpuStep*>(step.get());
        GpuLog::Places& places = log_.bodies[step->body().id];
        ++(own != nullptr && own->has_run_on_gpu() ? places.on_gpu : places.on_cpu);
    }
    log_.steps += has_run() ? 1 : 0;
    for (const auto count : {&GpuLog::Traffic::dispatches, &GpuLog::Traffic::read_backs}) {
        log_.total.*count += in_this_step_.*count;
        log_.most.*count = std::max(log_.most.*count, in_this_step_.*count);
    }
}

}  // namespace choron
