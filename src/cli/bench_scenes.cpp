#include <fmt/core.h>

#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "scene/load.h"
#include "scene/simulation.h"
#include "world/measures.h"

namespace choron::cli {
namespace {

/// The block takes a turn this often, so that both meet the same load.
constexpr int kStepsBetweenBlocks = 40;

BenchCase scene_against_block(const std::string& name, const Trial& block) {
    const Stopwatch starting;
    Simulation simulation(load_scene(name));
    simulation.world.prepare();
    const double start_ms = starting.ms();
    int elements = 0;
    for (const Body& body : simulation.world.state.bodies) elements += measure(body).elements;

    const StepTimes times =
        time_beside_block(name, simulation, kUsualSteps, block, kStepsBetweenBlocks);

    std::string note = fmt::format("{} elements; start {:.0f}", elements, start_ms);
    for (std::size_t i = 0; i < kStageNames.size(); ++i) {
        note += fmt::format(", {} {:.1f}", kStageNames[i],
                            simulation.world.stage_ms()[i] / kUsualSteps);
    }
    return {"scenes/" + name, quantile(times.ms, 0.5), times.block_ms, note};
}

}  // namespace

StepTimes time_beside_block(const std::string& name, Simulation& simulation, int steps,
                            const Trial& block, int interval) {
    std::vector<double> own_ms;
    std::vector<double> block_ms;
    Progress progress(name, steps);
    for (int step = 0; step < steps; ++step) {
        progress.show(step);
        own_ms.push_back(simulation.step());
        if (step % interval == 0) block_ms.push_back(block());
    }
    return {own_ms, quantile(block_ms, 0.5)};
}

std::vector<BenchCase> bench_scenes() {
    const Trial block = step_trial(twisted_block(6), Solver::kProjective, 1, 2);
    std::vector<BenchCase> cases;
    with_threads(1, [&] {
        for (const std::string_view name : built_in_scene_names()) {
            if (name != "million") cases.push_back(scene_against_block(std::string(name), block));
        }
    });
    return cases;
}

}  // namespace choron::cli
