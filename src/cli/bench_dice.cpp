// What bodies cost as they are cut up, in steps of the uncut block.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/files.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "formats/mesh_file.h"
#include "geometry/shapes.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {
namespace {

constexpr std::string_view kPen = "walls = { min = [-1, 0, -1, -1], max = [1, 9, 1, 1] }\n";
constexpr std::string_view kMelon = "{ type = 'ball', radius = 0.6, elements = 14000 }";

constexpr int kStepsInTurn = 10;

Scene standing(std::string_view world, std::string_view shape, double height) {
    return parse_scene(fmt::format("[world]\n{}\n[[body]]\nshape = {}\nposition = [0, {}, 0, 0]\n"
                                   "material.young = 3e5",
                                   world, shape, height),
                       "the benchmark");
}

/// Seeded blades that pass near the middle of a scene's body.
class Blades {
public:
    explicit Blades(const Scene& scene)
        : middle_(scene.start.bodies.front().pieces.front().x().rowwise().mean()) {}

    Blade oblique() { return {.plane = Hyperplane::through(near_middle(), direction())}; }

    /// As the knife's are in the window: it has all of w, and stands nearly upright.
    Blade upright() {
        const Vec4 normal = direction().cwiseProduct(Vec4(1.0, 0.25, 1.0, 0.0)).normalized();
        return {.plane = Hyperplane::through(near_middle(), normal)};
    }

    /// It is centred on a face of the unit box.
    Blade gash() {
        Vec4 out = direction();
        const Vec4 centre = middle_ + 0.5 * out / out.cwiseAbs().maxCoeff();
        return {.plane = Hyperplane::through(centre, direction()),
                .radius = 0.4,
                .from = centre,
                .to = centre};
    }

private:
    Vec4 direction() {
        Vec4 x;
        for (double& entry : x) entry = std::normal_distribution()(random_);
        return x.normalized();
    }
    Vec4 near_middle() { return middle_ + 0.25 * direction(); }

    Vec4 middle_;
    std::mt19937 random_{1};
};

/// One run of a scene, and the cases that can be read from it.
class TimedRun {
public:
    TimedRun(std::string name, const Scene& scene, int steps, const Trial& block)
        : name_(std::move(name)) {
        Simulation simulation(scene);
        times_ = time_beside_block(name_, simulation, steps, block, kStepsInTurn);
        pieces_ = simulation.world.state.bodies.front().pieces.size();
    }

    BenchCase mean(std::string_view what) const {
        return result(
            "",
            std::reduce(times_.ms.begin(), times_.ms.end()) / static_cast<double>(times_.ms.size()),
            fmt::format("the mean step {}", what));
    }
    BenchCase median(std::string_view what) const {
        return result("", quantile(times_.ms, 0.5), fmt::format("the median step {}", what));
    }
    BenchCase worst() const {
        return result("-worst", std::ranges::max(times_.ms), "its worst step");
    }

private:
    BenchCase result(std::string_view suffix, double ms, std::string_view note) const {
        return {fmt::format("dice/{}{}", name_, suffix), ms, times_.block_ms,
                fmt::format("{}; {} pieces", note, pieces_)};
    }

    std::string name_;
    StepTimes times_;
    std::size_t pieces_;
};

Scene knifed_melon() {
    Scene scene = standing("", kMelon, 0.6);
    Blades blades(scene);
    for (int i = 1; i <= 8; ++i) scene.events.push_back({10 * i, Cut{blades.upright(), 0.3}});
    return scene;
}

Scene cored_melon() {
    Scene scene = standing("damping = 8", kMelon, 0.6);
    Scalpel round{.normal = Vec4::UnitX(), .steps = 90};
    for (int i = 0; i <= 13; ++i)
        round.path.emplace_back(0.3 * std::cos(0.5 * i), 0.6 + 0.3 * std::sin(0.5 * i), 0.0, 0.0);
    scene.events.push_back({0, round});
    return scene;
}

Scene cut_box(std::string_view world, int cells, int cuts, int gashes) {
    Scene scene =
        standing(fmt::format("{}{}", kPen, world),
                 fmt::format("{{ type = 'box', cells = [{0}, {0}, {0}, {0}] }}", cells), 0.5);
    Blades blades(scene);
    for (int i = 0; i < cuts + gashes; ++i)
        scene.events.push_back({5 * i, Cut{i < cuts ? blades.oblique() : blades.gash()}});
    return scene;
}

/// A slab of 96,000 elements in a cage of about 16,000.
Scene caged_model(const Command& command) {
    const TemporaryFile file("detail.chmesh");
    write_file(file.path, format_mesh_file({box_mesh(Vec4(1.0, 1.0, 0.5, 0.3), {20, 20, 10, 1})},
                                           "detail.chmesh"));
    Scene scene = standing(
        "damping = 2",
        fmt::format("{{ type = 'file', path = '{}', elements = 16000 }}", file.path.string()), 0.5);
    scene.events.push_back({10, command});
    return scene;
}

}  // namespace

Scene diced_heap() {
    Scene scene = cut_box("", 4, 7, 0);
    Simulation simulation(scene);
    while (simulation.world.state.step < 80) simulation.step();
    scene.start = simulation.world.state;
    return scene;
}

std::vector<BenchCase> bench_dice() {
    const Trial block = step_trial(twisted_block(6), Solver::kProjective, 1, 2);
    const Cut knife{{.plane = {Vec4(1.0, 0.1, 0.2, 0.0).normalized(), 0.03}}, 0.3};
    const Scalpel scalpel{Vec4::UnitX(), {{-0.1, 1.05, 0.0, 0.0}, {-0.05, 0.3, 0.0, 0.0}}, 30};
    std::vector<BenchCase> cases;
    with_threads(1, [&] {
        const TimedRun knifed("melon-knife", knifed_melon(), 200, block);
        const TimedRun cored("melon-scalpel", cored_melon(), 150, block);
        const TimedRun caged("caged-knife", caged_model(knife), 90, block);
        cases = {knifed.mean("of a melon under eight strokes of the knife"),
                 knifed.worst(),
                 cored.mean("as a scalpel cuts a plug out of it"),
                 cored.worst(),
                 TimedRun("block-gashed", cut_box("", 6, 3, 7), 120, block)
                     .median("of the block, with three cuts and seven gashes"),
                 TimedRun("box-diced", cut_box("", 4, 7, 0), 120, block)
                     .mean("of a soft box under seven oblique cuts"),
                 TimedRun("heap-at-rest", cut_box("damping = 8", 4, 3, 0), 900, block)
                     .median("of a heap that settles"),
                 caged.mean("of a detailed model that the knife halves"),
                 caged.worst(),
                 TimedRun("caged-scalpel", caged_model(scalpel), 40, block)
                     .mean("as a scalpel goes into it")};
    });
    return cases;
}

}  // namespace choron::cli
