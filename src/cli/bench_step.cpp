#include <fmt/core.h>
#include <sys/resource.h>

#include <future>
#include <memory>
#include <string>

#include "base/parallel.h"
#include "base/simd.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {

int element_count(const Scene& scene) {
    return scene.start.bodies.front().pieces.front().solid->mesh.element_count();
}

/// A shared machine's second core may be busy, or be the first one's hyperthread. So each round
/// also runs two separate steps at once, which shows the most that two threads could gain.
BenchCase two_threads_against_one(const std::string& name, int rounds, const Scene& scene) {
    const Trial one = step_trial(scene, Solver::kProjective, 1, 2);
    const Trial another = step_trial(scene, Solver::kProjective, 1, 2);
    std::vector<double> best_gains;
    const Trial one_and_control = [&] {
        const double alone = one();
        std::future<double> beside = std::async(std::launch::async, another);
        const double shared = one();
        best_gains.push_back(alone / shared + alone / beside.get());
        return alone;
    };
    BenchCase result =
        compare(name, rounds, step_trial(scene, Solver::kProjective, 2, 2), one_and_control);
    const Trial metered = step_trial(scene, Solver::kProjective, 1);
    metered();
    std::vector<double> serial_shares;
    for (int round = 0; round < rounds; ++round) {
        SerialMeter meter;
        const double ms = metered();
        serial_shares.push_back(1.0 - meter.parallel_ms() / ms);
    }
    result.note = fmt::format(
        "two threads against one; two separate steps at once gain {:.2f}x; {:.1f}% is serial",
        quantile(best_gains, 0.5), 100.0 * quantile(serial_shares, 0.5));
    return result;
}

double peak_bytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

Trial step_trial(Scene scene, Solver solver, int threads, int repeats) {
    scene.start.settings.solver = solver;
    const auto simulation = std::make_shared<Simulation>(scene);
    return [simulation, start = scene.start, threads, repeats] {
        double ms = 0.0;
        with_threads(threads, [&] {
            for (int i = 0; i < repeats; ++i) {
                simulation->world.state = start;
                ms = simulation->step();
            }
        });
        return ms;
    };
}

Scene twisted_block(int cells, Model model) {
    constexpr std::string_view kCells = "[6, 6, 6, 6]";
    std::string text(built_in_scene_text("twisting-block"));
    text.replace(text.find(kCells), kCells.size(), fmt::format("[{0}, {0}, {0}, {0}]", cells));
    Scene scene = parse_scene(text, "twisting-block");
    scene.start.bodies.front().materials.front().model = model;

    Simulation simulation(scene);
    while (simulation.world.state.step < 30) simulation.step();
    scene.start = simulation.world.state;
    return scene;
}

BenchCase against_reference(const std::string& name, const Scene& scene, int rounds) {
    BenchCase result = compare(name, rounds, step_trial(scene, Solver::kProjective, 1),
                               step_trial(scene, Solver::kReference, 1));
    result.note = fmt::format("{} elements, one thread, {} against the reference",
                              element_count(scene), simd_target());
    return result;
}

std::vector<BenchCase> bench_step() {
    const Scene block = twisted_block(6);
    std::vector<BenchCase> cases{against_reference("step/block", block, 7)};

    cases.push_back(two_threads_against_one("step/threads", 201, block));

    // So far only the tuned path has run on the large block, and the peak is the whole program's.
    const Scene large = twisted_block(11);
    const double bytes_per_element = peak_bytes() / element_count(large);
    cases.push_back(against_reference("step/large", large, 3));
    cases.back().bytes_per_element = bytes_per_element;
    return cases;
}

}  // namespace choron::cli
