#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <string>

#include "base/parallel.h"
#include "cli/bench.h"
#include "scene/load.h"
#include "scene/simulation.h"
#include "world/measures.h"

namespace choron::cli {
namespace {

Scene after_steps(Scene scene, int steps) {
    Simulation simulation(scene);
    while (simulation.world.state.step < steps) simulation.step();
    scene.start = simulation.world.state;
    return scene;
}

/// Tilted boxes, four to a layer, that have fallen into a pen. It is longer if there are more.
/// Rigid ones are taken before they fall asleep. Their tilts are a sequence, from its `first` on.
Scene heap(int bodies, std::string_view cells, std::string_view kind, int first = 0) {
    const int rows = bodies / 4;
    std::string text = fmt::format(
        "[world]\nwalls = {{ min = [0, 0, -0.9, -0.6], max = [{}, 20, 0.9, 0.6] }}\n", 0.9 * rows);
    for (int i = 0; i < bodies; ++i) {
        const int own = first + i;
        const int row = i / 4;
        const int layer = i / 2 % 2;
        text += fmt::format(
            "[[body]]\nkind = '{}'\nmaterial.young = 2e5\nposition = [{}, {}, {}, {}]\n"
            "shape = {{ type = 'box', size = [0.6, 0.6, 0.6, 0.6], cells = {} }}\n"
            "rotation = [{{ plane = 'xy', degrees = {} }}, {{ plane = 'zw', degrees = {} }}]\n",
            kind, 0.45 + 0.9 * row, 0.45 + 0.85 * layer, (i % 2 - 0.5) * (0.84 - 0.04 * layer),
            0.1 * std::sin(own), cells, 25 * std::sin(2.0 * own), 15 * std::cos(3.0 * own));
    }
    return after_steps(parse_scene(text, "heap"), kind == "soft" ? 90 : 45);
}

/// Tilted rigid tesseracts that hang in eight or nine staggered layers over a pen, which has room
/// for so many of them along x, z and w.
Scene downpour(int bodies, const std::array<int, 3>& room) {
    constexpr double kPitch = 0.8;
    const auto width = [&](int axis) { return kPitch * room[axis] + 0.3; };
    std::string text =
        fmt::format("[world]\nwalls = {{ min = [0, 0, 0, 0], max = [{}, 40, {}, {}] }}\n", width(0),
                    width(1), width(2));
    for (int i = 0; i < bodies; ++i) {
        const int layer = i / (room[0] * room[1] * room[2]);
        const double stagger = layer % 2 == 0 ? -0.15 : 0.15;
        const auto place = [&](int cell, double shift, double phase) {
            return 0.55 + kPitch * cell + shift + 0.04 * std::sin(phase * i);
        };
        text += fmt::format(
            "[[body]]\nkind = 'rigid'\nposition = [{}, {}, {}, {}]\n"
            "shape = {{ type = 'box', size = [0.5, 0.5, 0.5, 0.5], cells = [1, 1, 1, 1] }}\n"
            "rotation = [{{ plane = 'xy', degrees = {} }}, {{ plane = 'zw', degrees = {} }}]\n",
            place(i % room[0], stagger, 1.0), 0.5 + kPitch * layer,
            place(i / room[0] % room[1], layer % 4 < 2 ? stagger : -stagger, 2.0),
            place(i / (room[0] * room[1]) % room[2], stagger, 3.0), 40 * std::sin(5.0 * i),
            40 * std::sin(7.0 * i));
    }
    return parse_scene(text, "downpour");
}

/// A built-in scene, with other cells, while its pins still turn.
Scene wrung(const std::string& name, std::string_view cells, std::string_view other_cells) {
    std::string text(built_in_scene_text(name));
    text.replace(text.find(cells), cells.size(), other_cells);
    return after_steps(parse_scene(text, name), 400);
}

/// The mean time of the steps that follow the scene's start, on one thread. They are enough to hold
/// all the work that is done only now and then.
Trial next_steps(Scene scene, bool has_contact) {
    constexpr int kSteps = 8;
    scene.start.settings.contact = has_contact;
    if (!has_contact) scene.start.settings.walls.reset();
    const auto simulation = std::make_shared<Simulation>(scene);
    return [simulation, start = scene.start] {
        simulation->world.state = start;
        double ms = 0.0;
        with_threads(1, [&] {
            for (int i = 0; i < kSteps; ++i) ms += simulation->step();
        });
        return ms / kSteps;
    };
}

std::string census(const State& state) {
    int elements = 0;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) elements += piece.solid->mesh.element_count();
    }
    const auto [pairs, points] = count_contacts(state);
    return fmt::format("{} elements, {} points of {} pairs that push", elements, points, pairs);
}

BenchCase against_no_contact(const std::string& name, const Scene& scene) {
    BenchCase result = compare(name, 9, next_steps(scene, true), next_steps(scene, false));
    result.note = census(scene.start) + "; against the same steps with contact off";
    return result;
}

/// Heaps of eight differ in cost with their tilts, so the baseline is the same 80 bodies in ten.
BenchCase tenfold(const std::string& name, std::string_view cells, std::string_view kind) {
    const Scene many = heap(80, cells, kind);
    std::vector<Trial> few(10);
    for (int i = 0; i < std::ssize(few); ++i)
        few[i] = next_steps(heap(8, cells, kind, 8 * i), true);
    BenchCase result = compare(name, 5, next_steps(many, true), [&] {
        double ms = 0.0;
        for (const Trial& trial : few) ms += trial();
        return ms;
    });
    result.note = fmt::format("80 {} bodies, {}; against the same in ten heaps of 8", kind,
                              census(many.start));
    return result;
}

/// The mean time of the simulation's next steps, on one thread.
Trial going_on(Simulation& simulation, int steps) {
    return [&simulation, steps] {
        double ms = 0.0;
        with_threads(1, [&] {
            for (int i = 0; i < steps; ++i) ms += simulation.step();
        });
        return ms / steps;
    };
}

bool is_asleep(const State& state) {
    return std::ranges::all_of(
        state.bodies, [](const Body& body) { return body.pieces.front().cache.is_asleep; });
}

/// The steps from the 60th to the 150th are the dearest: all have landed, and none sleeps.
std::vector<BenchCase> thousand_tesseracts() {
    constexpr int kFallingSteps = 60;
    constexpr int kRounds = 15;
    constexpr int kStepsInRound = 6;
    constexpr int kMostSteps = 1500;
    const Trial block = step_trial(twisted_block(6), Solver::kProjective, 1);
    const Scene landed = after_steps(downpour(1000, {5, 5, 5}), kFallingSteps);

    Simulation many(landed);
    BenchCase awake = compare("contact/rigid-1000", kRounds, going_on(many, kStepsInRound), block);
    awake.note = fmt::format("awake, {}; against step/block", census(many.world.state));

    while (!is_asleep(many.world.state) && many.world.state.step < kMostSteps) many.step();
    const std::string when = is_asleep(many.world.state) ? "all asleep" : "NOT all asleep";
    const int step = many.world.state.step;
    BenchCase asleep =
        compare("contact/rigid-1000-asleep", kRounds, going_on(many, kStepsInRound), block);
    asleep.note = fmt::format("{} after {} steps; against step/block", when, step);

    Simulation again(landed);
    Simulation few(after_steps(downpour(100, {3, 2, 2}), kFallingSteps));
    BenchCase growth = compare("contact/rigid-1000-tenfold", kRounds,
                               going_on(again, kStepsInRound), going_on(few, kStepsInRound));
    growth.note =
        fmt::format("against a heap of 100 that is as deep, with {}", census(few.world.state));
    return {awake, asleep, growth};
}

/// It falls from level, and its tip cracks like a whip.
BenchCase hundred_links() {
    std::string text = "[world]\nfloor = false\n";
    for (int i = 0; i < 100; ++i) {
        text += fmt::format(
            "[[body]]\nkind = 'rigid'\nposition = [{}, 0, 0, 0]\n"
            "shape = {{ type = 'box', size = [0.1, 0.1, 0.1, 0.1], cells = [1, 1, 1, 1] }}\n"
            "[[joint]]\ntype = 'ball'\nat = [{}, 0, 0, 0]\nbodies = [{}{}]\n",
            0.15 * i + 0.075, 0.15 * i, i, i == 0 ? "" : fmt::format(", {}", i - 1));
    }
    Simulation chain(parse_scene(text, "the benchmark"));
    BenchCase result = compare("contact/chain", 15, going_on(chain, 20),
                               step_trial(twisted_block(6), Solver::kProjective, 1));
    result.note = "a chain of 100 links in its first five seconds, against step/block";
    return result;
}

}  // namespace

std::vector<BenchCase> bench_contact() {
    std::vector<BenchCase> cases{
        against_no_contact("contact/pile", heap(8, "[4, 3, 4, 3]", "soft")),
        against_no_contact("contact/self",
                           wrung("thick-wringing", "[24, 2, 6, 1]", "[28, 3, 8, 2]")),
        against_no_contact("contact/self-thin", wrung("thin-wringing", "", "")),
        tenfold("contact/tenfold-soft", "[2, 2, 2, 2]", "soft"),
        tenfold("contact/tenfold-rigid", "[1, 1, 1, 1]", "rigid")};
    std::ranges::move(thousand_tesseracts(), std::back_inserter(cases));
    cases.push_back(hundred_links());
    return cases;
}

}  // namespace choron::cli
