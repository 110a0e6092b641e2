#include <fmt/core.h>

#include <memory>

#include "base/error.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {
namespace {

/// Between the block's pins.
Scene twisted(std::string_view shape, std::string_view regions = "") {
    std::string text(built_in_scene_text("twisting-block"));
    const std::size_t start = text.find("shape = ");
    text.replace(start, text.find('\n', start) - start, fmt::format("shape = {}", shape));
    return parse_scene(text + std::string(regions), "twisting-block");
}

constexpr std::string_view kLargeBox = "{ type = 'box', cells = [14, 14, 14, 14] }";

/// Its next step against the block's, for each element. It is left 30 steps into its twist.
BenchCase against_block(const std::string& name, const std::function<Scene()>& make,
                        const Scene& block, Scene& scene) {
    const Stopwatch since_start;
    double start_ms = 0.0;
    {
        std::unique_ptr<Simulation> simulation;
        with_threads(1, [&] {
            scene = make();
            simulation = std::make_unique<Simulation>(scene);
            simulation->world.prepare();
        });
        start_ms = since_start.ms();
        while (simulation->world.state.step < 30) simulation->step();
        scene.start = simulation->world.state;
    }
    BenchCase result = compare(name, 9, step_trial(scene, Solver::kProjective, 1),
                               step_trial(block, Solver::kProjective, 1, 2));
    result.baseline_ms *= 1.0 * element_count(scene) / element_count(block);
    result.note =
        fmt::format("{} elements, against as many of the block's; it starts in {:.1f} steps",
                    element_count(scene), start_ms / result.ms);
    return result;
}

/// The steps in which a scalpel goes down into `million`, against those of a copy that it spares.
BenchCase stroke_of_million() {
    Scene scene = load_scene("million");
    Simulation whole(scene);
    scene.events.push_back(
        {0, Scalpel{Vec4::UnitX(), {{0.03, 1.0, 0.0, 0.0}, {0.05, 0.5, 0.0, 0.0}}, 24}});
    Simulation gashed(scene);
    BenchCase result;
    with_threads(1, [&] {
        result = compare(
            "scale/stroke", 15, [&] { return gashed.step(); }, [&] { return whole.step(); });
    });
    result.note = "a step of `million` under a scalpel, against one with none, on one thread";
    return result;
}

}  // namespace

std::vector<BenchCase> bench_scale() {
    const Scene block = twisted_block(6);
    Scene scene;
    std::vector<BenchCase> cases{
        against_block("scale/million", [] { return twisted(kLargeBox); }, block, scene)};
    cases.back().bytes_per_element = peak_bytes() / element_count(scene);
    cases.push_back(two_threads_against_one("scale/threads", 15, scene));
    cases.push_back(two_threads_against_one("scale/threads-heap", 61, diced_heap()));
    cases.push_back(against_block(
        "scale/rind",
        [] {
            return twisted(kLargeBox,
                           "[[body.region]]\nmin = [-9, 0.35, -9, -9]\nmax = [9, 9, 9, "
                           "9]\nmaterial.young = 1e7");
        },
        block, scene));
    cases.push_back(against_block(
        "scale/ball", [] { return twisted("{ type = 'ball', radius = 0.6, elements = 900000 }"); },
        block, scene));
    cases.push_back(stroke_of_million());
    try {
        cases.push_back(bench_gpu());
    } catch (const Error& error) {
        fmt::print(stderr, "scale/gpu was left out: {}\n", error.what());
    }
    return cases;
}

}  // namespace choron::cli
