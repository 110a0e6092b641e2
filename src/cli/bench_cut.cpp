#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <random>
#include <string>

#include "base/indices.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "bodies/sleep.h"
#include "cli/bench.h"
#include "cli/progress.h"
#include "cutting/operation.h"
#include "dynamics/piece_system.h"
#include "scene/load.h"
#include "scene/simulation.h"

namespace choron::cli {
namespace {

constexpr std::string_view kBlock = "{ type = 'box', cells = [6, 6, 6, 6] }";

/// A body that tumbles and wobbles in free space, so that no step is trivial.
Scene adrift(std::string_view shape) {
    return parse_scene(fmt::format("[world]\nfloor = false\ngravity = [0, 0, 0, 0]\n"
                                   "[[body]]\nshape = {}\nmaterial.bending = 0\n"
                                   "stretch = [1.1, 1, 0.95, 1]\nspin = {{ xy = 0.1, zw = 0.2 }}",
                                   shape),
                       "the benchmark");
}

Scene block() {
    return adrift(kBlock);
}

int count_vertices(const State& state) {
    int count = 0;
    for (const Piece& piece : state.bodies.front().pieces)
        count += piece.solid->mesh.vertex_count();
    return count;
}

/// Parts a grid along the layer of vertices x = 0, round the few that are nearest to its middle.
State parted_round(State state, int centres) {
    operate(state, state.bodies, [&](Piece& piece) {
        const Solid& solid = *piece.solid;
        const Points& rest = solid.mesh.vertices;
        std::vector<int> chosen = indices(rest.cols());
        std::erase_if(chosen, [&](int vertex) { return rest(0, vertex) != 0.0; });
        std::ranges::sort(chosen, {},
                          [&](int vertex) { return std::pair(rest.col(vertex).norm(), vertex); });
        chosen.resize(centres);

        LevelSet level_set{++piece.cuts, rest.row(0)};
        level_set.elements = crossed_elements(solid, level_set);
        std::erase_if(level_set.elements, [&](int e) {
            return std::ranges::find_first_of(chosen, solid.corners(e)) == chosen.end();
        });
        return Operation{.level_set = std::move(level_set)};
    });
    return state;
}

/// Parting round some vertices frees a few of those between them too, so fewer may be enough.
State with_splits(const State& whole, int splits) {
    State state = parted_round(whole, splits);
    for (int centres = splits - 1; count_vertices(state) > count_vertices(whole) + splits;
         --centres) {
        State fewer = parted_round(whole, centres);
        if (count_vertices(fewer) < count_vertices(whole) + splits) break;
        state = std::move(fewer);
    }
    return state;
}

/// All that the world does about a change, up to where it could step again.
Trial following(const State& before, const State& after) {
    return [=] {
        World world(before);
        world.prepare();
        world.state = after;
        const Stopwatch stopwatch;
        world.prepare();
        return stopwatch.ms();
    };
}

/// Assembling, ordering, factoring and packing the matrices.
Trial factoring_afresh(const State& state) {
    return [=] {
        const Stopwatch stopwatch;
        const Body& body = state.bodies.front();
        for (const Piece& piece : body.pieces) {
            const SystemMatrix A(*piece.solid, body.materials, state.settings.time_step);
            const ProgressiveFactor factor(A.build(indices(piece.x().cols())));
        }
        return stopwatch.ms();
    };
}

BenchCase splitting(const std::string& name, const State& before, int splits, int rounds) {
    const State after = with_splits(before, splits);
    BenchCase result = compare(name, rounds, following(before, after), factoring_afresh(after));
    result.note =
        fmt::format("{} of {} vertices split, against a fresh factor",
                    count_vertices(after) - count_vertices(before), count_vertices(before));
    return result;
}

BenchCase whole_cut() {
    const State before = block().start;
    State after = before;
    const Blade blade{.plane = {Vec4(1.0, 0.3, 0.2, 0.1).normalized(), 0.05}};
    execute(Cut{blade}, after);
    BenchCase result = compare("cut/whole", 15, following(before, after), following({}, after));
    result.note = fmt::format("an oblique cut into {} pieces, against setting both up afresh",
                              after.bodies.front().pieces.size());
    return result;
}

/// A shared machine's speed drifts by more than is to be measured. So an uncut copy takes a step
/// after each one, and since runs repeat exactly, each step gets its median ratio over the rounds.
BenchCase scalpel_stroke(const std::string& name, const Scene& uncut, const Scalpel& scalpel,
                         std::string_view note) {
    constexpr int kRounds = 7;
    Scene cut = uncut;
    cut.events.push_back({uncut.start.step, scalpel});
    std::vector<std::vector<double>> ratios(scalpel.steps);
    std::vector<double> uncut_ms;
    std::size_t pieces = 0;
    Progress progress(name, kRounds);
    for (int round = 0; round < kRounds; ++round) {
        progress.show(round);
        Simulation cutting(cut);
        Simulation baseline(uncut);
        for (std::vector<double>& of_step : ratios) {
            const double ms = cutting.step();
            wake_all(baseline.world.state);
            of_step.push_back(ms / uncut_ms.emplace_back(baseline.step()));
        }
        pieces = cutting.world.state.bodies.front().pieces.size();
    }
    std::vector<double> medians(ratios.size());
    std::ranges::transform(ratios, medians.begin(),
                           [](const auto& of_step) { return quantile(of_step, 0.5); });
    const double usual_ms = quantile(uncut_ms, 0.5);
    return {
        name, usual_ms * quantile(medians, 0.99), usual_ms,
        fmt::format(
            "the 99th-percentile step as a scalpel makes {} pieces {}, against the median uncut",
            pieces, note)};
}

BenchCase stroke_on_the_floor() {
    const Scene standing = parse_scene(
        fmt::format("[[body]]\nshape = {}\nposition = [0, 0.5, 0, 0]", kBlock), "the benchmark");
    const Scalpel slanting{Vec4::UnitX(), {{0.07, 1.1, 0.15, 0.0}, {0.07, -0.1, -0.15, 0.0}}, 120};
    return scalpel_stroke("cut/stroke", standing, slanting, "on the floor");
}

/// This is harder: the blade crosses more elements, and with no contacts the uncut step is quicker.
BenchCase oblique_stroke_adrift() {
    const Scalpel oblique{Vec4(1.0, 0.0, 0.2, 0.1).normalized(),
                          {{0.0, 0.65, 0.0, 0.0}, {0.1, -0.65, 0.0, 0.0}},
                          120};
    return scalpel_stroke("cut/stroke-free", block(), oblique, "obliquely in free space");
}

/// Seven gashes and three cuts right through, five steps apart.
BenchCase after_ten_cuts() {
    const auto cut = std::make_shared<Simulation>(block());
    std::mt19937 random(1);
    const auto random_point = [&] {
        Vec4 x;
        for (double& entry : x) entry = std::uniform_real_distribution(-0.3, 0.3)(random);
        return x;
    };
    for (int i = 0; i < 10; ++i) {
        const Vec4 centre = random_point();
        Blade blade{.plane = Hyperplane::through(centre, random_point().normalized()),
                    .from = centre,
                    .to = centre};
        if (i >= 3) blade.radius = 0.4;
        execute(Cut{blade}, cut->world.state);
        for (int step = 0; step < 5; ++step) cut->step();
    }
    const auto uncut = std::make_shared<Simulation>(block());
    BenchCase result =
        compare("cut/after", 31, [=] { return cut->step(); }, [=] { return uncut->step(); });
    result.note = fmt::format("a step of {} pieces after ten cuts, against the uncut block",
                              cut->world.state.bodies.front().pieces.size());
    return result;
}

}  // namespace

std::vector<BenchCase> bench_cut() {
    std::vector<BenchCase> cases;
    with_threads(1, [&] {
        const State whole = block().start;
        cases = {splitting("cut/split-1", whole, 1, 21),
                 splitting("cut/split-32", whole, 32, 21),
                 whole_cut(),
                 stroke_on_the_floor(),
                 oblique_stroke_adrift(),
                 after_ten_cuts()};
    });
    return cases;
}

std::vector<BenchCase> bench_sheets() {
    std::vector<BenchCase> cases;
    for (const auto& [size, cells] :
         {std::pair("small", "14, 15, 15"), {"medium", "24, 24, 23"}, {"large", "38, 38, 38"}}) {
        const State sheet = adrift(fmt::format("{{ type = 'sheet', cells = [{}] }}", cells)).start;
        for (const int splits : {1, 4, 8, 16, 32, 64}) {
            with_threads(1, [&] {
                cases.push_back(
                    splitting(fmt::format("sheets/{}-{}", size, splits), sheet, splits, 3));
            });
        }
    }
    return cases;
}

}  // namespace choron::cli
