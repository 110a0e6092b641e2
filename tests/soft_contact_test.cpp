#include <cmath>
#include <numbers>

#include "support/bodies.h"
#include "support/cuts.h"
#include "support/setting.h"

namespace choron::test {
namespace {

constexpr std::string_view kBar =
    "{ type = 'box', size = [2, 0.5, 0.5, 0.5], cells = [12, 4, 2, 2] }";

double deepest_in_any_step(Simulation& simulation, int steps) {
    double deepest = 0.0;
    for (int step = 0; step < steps; ++step) {
        run(simulation, 1);
        deepest = std::max(deepest, max_penetration(simulation.world.state));
    }
    return deepest;
}

/// Over the energy at the start, which must be positive.
double energy_gain(Simulation& simulation, int steps) {
    const double start = energies_of(simulation.world.state).total();
    double highest = start;
    for (int step = 0; step < steps; ++step) {
        run(simulation, 1);
        highest = std::max(highest, energies_of(simulation.world.state).total());
    }
    return highest / start;
}

TEST(SoftContact, ABoxStandsAfterALevelCutAtAnyHeight) {
    const Scene scene =
        scene_of("damping = 1", body("soft", {0, 0.5, 0, 0}, "", "{ type = 'box' }"));
    const BodyMeasures whole = run(scene, 120);
    for (const double height : {0.03, 0.26, 0.49, 0.62, 0.9}) {
        Simulation simulation(scene);
        execute(cut_along(Vec4::UnitY(), height), simulation.world.state);
        const BodyMeasures end = run(simulation, 120);
        EXPECT_EQ(simulation.world.state.bodies[0].pieces.size(), 2);
        EXPECT_LT((end.centre - whole.centre).norm(), 0.02) << height;
        EXPECT_LT((end.bounds.size() - whole.bounds.size()).cwiseAbs().maxCoeff(), 0.05) << height;
    }
}

// A cell is 0.125 high, and a flap that was not held would fall by 0.31.
TEST(SoftContact, TheFlapOfAGashLiesOnTheRest) {
    for (const double height : {0.19, 0.31, 0.4}) {
        Simulation simulation(scene_of("", body("soft", {0, 0.25, 0, 0}, "", kBar)));
        execute(gash(Vec4::UnitY(), {-1, height, 0, 0}, 1.6), simulation.world.state);
        EXPECT_LT(deepest_in_run(simulation, 130), 0.01) << height;
        EXPECT_NEAR(nth(simulation, 0).centre.y(), 0.25, 0.01) << height;
    }
}

// The lips may overlap by the margin of contact, a tenth of a mean cell of 0.19.
TEST(SoftContact, AndDoesSoWhileTheScalpelStillMoves) {
    for (const double height : {0.19, 0.31, 0.4}) {
        Simulation simulation(scene_of("", body("soft", {0, 0.25, 0, 0}, "", kBar)));
        execute(Scalpel{Vec4::UnitY(), {{-1.1, height, 0, 0}, {0.6, height, 0, 0}}, 30},
                simulation.world.state);
        EXPECT_LT(deepest_in_any_step(simulation, 29), 0.019) << height;
        EXPECT_NEAR(nth(simulation, 0).centre.y(), 0.25, 0.015) << height;
    }
}

// Each box holds a ball as wide as its edge, so their centres cannot come much nearer than that.
TEST(SoftContact, BoxesThatGoManyTimesTheirLengthInAStepDoNotPassThroughEachOther) {
    for (int seed = 0; seed < setting("CHORON_BLOW_SEEDS", 24); ++seed) {
        Random random(seed);
        const double speed = random.uniform(5.0, 30.0);
        const std::string shape = fmt::format(
            "{{ type = 'box', size = [0.2, 0.2, 0.2, 0.2], cells = [{0}, {0}, {0}, {0}] }}",
            1 + seed % 3);
        std::string rotation = random_rotation(random);
        std::string bodies;
        for (const double side : {-1.0, 1.0}) {
            bodies += body(side > 0.0 && seed % 4 == 3 ? "rigid" : "soft",
                           side * random.uniform(0.3, 1.0) * Vec4::UnitX(),
                           fmt::format("velocity = [{}, 0, 0, 0]\nmaterial.young = 2e7\n{}",
                                       -side * speed, rotation),
                           shape);
            if (seed % 2 == 1) rotation = random_rotation(random);
        }
        Simulation simulation(scene_of(kFreeSpace, bodies));
        const double energy = energies_of(simulation.world.state).total();
        const auto apart = [&]() -> Vec4 {
            return nth(simulation, 1).centre - nth(simulation, 0).centre;
        };
        double nearest = 1.0;
        for (int step = 0; step < 20; ++step) {
            const Vec4 from = apart();
            run(simulation, 1);
            const Vec4 way = apart() - from;
            nearest = std::min(
                nearest,
                (from + std::clamp(-from.dot(way) / way.squaredNorm(), 0.0, 1.0) * way).norm());
            EXPECT_LT(energies_of(simulation.world.state).total(), 1.02 * energy) << seed;
        }
        EXPECT_GT(nearest, 0.14) << seed;
    }
}

// A roll of two turns stands on the floor. Its turns face the same way, and the inner one falls.
TEST(SoftContact, TheTurnsOfARolledSheetRestOnEachOther) {
    Simulation simulation(scene_of(
        "damping = 4", body("soft", Vec4::Zero(), "material = { young = 1e6, bending = 0 }",
                            "{ type = 'sheet', size = [4, 0.4, 0.4], cells = [40, 2, 2] }")));
    Body& sheet = simulation.world.state.bodies[0];
    Piece& piece = sheet.pieces[0];
    const Points flat = piece.x();
    sheet.pins.push_back({.stop = 0});
    const auto radius = [](double along) { return std::sqrt(0.0625 + 0.03 * along); };
    std::vector<int> inner;
    for (int i = 0; i < flat.cols(); ++i) {
        const double along = flat(0, i) + 2.0;
        const double angle = (radius(along) - 0.25) / 0.015;
        piece.x.edit()(0, i) = radius(along) * std::sin(angle);
        piece.x.edit()(1, i) = 1.0 + radius(along) * std::cos(angle);
        if (angle > 2.0 * std::numbers::pi) {
            piece.pinned.push_back({i, 0, piece.x().col(i)});
        } else if (std::abs(flat(2, i)) + std::abs(flat(3, i)) < 1e-9) {
            inner.push_back(i);
        }
    }
    run(simulation, 90);
    double lowest = 1.0;
    for (const int i : inner) lowest = std::min(lowest, piece.x()(1, i));
    const double outer_turn = 1.0 - (0.25 + 0.015 * 3.0 * std::numbers::pi);
    EXPECT_NEAR(lowest, outer_turn, 0.03);
}

TEST(SoftContact, ThreeDiceStandWhateverTheirSize) {
    for (const double edge : {0.008, 0.016, 0.05, 1.0}) {
        const std::string shape = fmt::format("{{ type = 'box', size = {}, cells = [2, 2, 2, 2] }}",
                                              toml(Vec4::Constant(edge)));
        const std::string material = "material.young = 1e7";
        Simulation simulation(
            scene_of("", body("soft", edge * Vec4(0, 0.5, 0, 0), material, shape) +
                             body("soft", edge * Vec4(0.1, 1.6, 0, 0.1), material, shape) +
                             body("soft", edge * Vec4(0, 2.7, 0, 0), material, shape)));
        run(simulation, 150);
        EXPECT_NEAR(nth(simulation, 2).centre.y(), 2.5 * edge, 0.1 * edge) << edge;
    }
}

TEST(SoftContact, NothingCatchesOnTheSeamBetweenFlushSlabs) {
    const std::string slab = "{ type = 'box', size = [20, 1, 20, 20], cells = [1, 1, 1, 1] }";
    for (const double speed : {0.7, 2.0, 6.0}) {
        const BodyMeasures end =
            run(scene_of("friction = 0",
                         body("soft", {-0.53, 1.25, 0, 0},
                              fmt::format("velocity = [{}, 0, 0, 0]\nmaterial.young = 1e6", speed),
                              "{ type = 'box', size = [0.5, 0.5, 0.5, 0.5] }") +
                             body("static", {-10, 0.5, 0, 0}, "", slab) +
                             body("static", {10, 0.5, 0, 0}, "", slab)),
                static_cast<int>(60 * 1.2 / speed));
        EXPECT_NEAR(end.momentum.x() / end.mass, speed, 0.03 * speed);
    }
}

// The load strains the lower box by about 1%, 2% at the most.
TEST(SoftContact, ABoxBearsManyTimesItsMass) {
    for (const double density : {1e4, 2e5, 2e6}) {
        Simulation simulation(scene_of(
            "damping = 20",
            body("soft", {0, 0.5, 0, 0}, "material.young = 1e9",
                 "{ type = 'box', cells = [3, 3, 3, 3] }") +
                body("soft", {0, 1.6, 0, 0},
                     fmt::format("material = {{ density = {}, young = 1e9 }}", density),
                     "{ type = 'box', size = [0.8, 1, 0.8, 0.8], cells = [3, 3, 3, 3] }")));
        EXPECT_LT(energy_gain(simulation, 200), 1.02) << density;
        EXPECT_NEAR(nth(simulation, 1).centre.y(), 1.5, 0.07) << density;
    }
}

TEST(SoftContact, FleshThatAHeavySheetCrushesGainsNoEnergy) {
    for (const double height : {3.0, 4.1, 5.2}) {
        Simulation simulation(scene_of(
            "", body("soft", {0, 0.2, 0, 0}, "material = 'flesh'",
                     "{ type = 'box', size = [1, 0.4, 0.6, 0.6], cells = [4, 2, 2, 2] }") +
                    body("soft", {0.1, height, -0.1, 0.05}, "",
                         "{ type = 'sheet', size = [1.3, 1.3, 1.3], cells = [4, 4, 4] }")));
        EXPECT_LT(energy_gain(simulation, 90), 1.02) << height;
    }
}

TEST(SoftContact, StiffSlabsGainNoEnergy) {
    for (const int slabs : {7, 16}) {
        Simulation simulation(
            scene_of("", body("soft", {0, 0.5, 0, 0}, "material.young = 1e7",
                              "{ type = 'box', size = [2, 1, 2, 2], cells = [1, 4, 1, 1] }")));
        for (int i = 1; i < slabs; ++i)
            execute(cut_along(Vec4::UnitY(), 0.0013 + 1.0 * i / slabs), simulation.world.state);
        EXPECT_LT(energy_gain(simulation, 180), 1.02) << slabs;
        EXPECT_NEAR(nth(simulation, 0).centre.y(), 0.5, 0.02) << slabs;
    }
}

}  // namespace
}  // namespace choron::test
