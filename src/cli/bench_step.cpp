#include <fmt/core.h>
#include <sys/resource.h>

#include <string>

#include "base/parallel.h"
#include "base/simd.h"
#include "cli/bench.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {
namespace {

/// The twisting block, half a second into its twist: an SVD of an undeformed element is too easy.
Scene twisted_block(int cells) {
    constexpr std::string_view kCells = "[6, 6, 6, 6]";
    std::string text(built_in_scene_text("twisting-block"));
    text.replace(text.find(kCells), kCells.size(), fmt::format("[{0}, {0}, {0}, {0}]", cells));
    Scene scene = parse_scene(text, "twisting-block");

    Simulation simulation(scene);
    while (simulation.world.state.step < 30) simulation.step();
    scene.start = simulation.world.state;
    return scene;
}

/// Times the same step at every call: the one that follows the scene's start.
Trial step_trial(Scene scene, Solver solver, int threads) {
    scene.start.settings.solver = solver;
    const auto simulation = std::make_shared<Simulation>(scene);
    simulation->world.prepare();
    return [simulation, start = scene.start, threads] {
        simulation->world.state = start;
        double ms = 0.0;
        with_threads(threads, [&] { ms = simulation->step(); });
        return ms;
    };
}

int element_count(const Scene& scene) {
    return scene.start.bodies.front().pieces.front().solid->mesh.element_count();
}

BenchCase against_reference(const std::string& name, const Scene& scene, int rounds) {
    BenchCase result = compare(name, rounds, step_trial(scene, Solver::kProjective, 1),
                               step_trial(scene, Solver::kReference, 1));
    result.note = fmt::format("{} elements, one thread, {} against the reference",
                              element_count(scene), simd_target());
    return result;
}

double peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

}  // namespace

std::vector<BenchCase> bench_step() {
    const Scene block = twisted_block(6);
    std::vector<BenchCase> cases{against_reference("step/block", block, 7)};

    cases.push_back(compare("step/threads", 101, step_trial(block, Solver::kProjective, 2),
                            step_trial(block, Solver::kProjective, 1)));
    cases.back().note = "two threads against one";

    // So far only the tuned path has run on the large block, and the peak is the whole program's.
    const Scene large = twisted_block(11);
    const double bytes_per_element = peak_bytes() / element_count(large);
    cases.push_back(against_reference("step/large", large, 3));
    cases.back().bytes_per_element = bytes_per_element;
    return cases;
}

}  // namespace choron::cli
