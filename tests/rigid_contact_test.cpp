#include <cmath>

#include "base/parallel.h"
#include "bodies/sleep.h"
#include "math/rotation.h"
#include "scene/save.h"
#include "support/bodies.h"
#include "support/overlap.h"
#include "support/program.h"

namespace choron::test {
namespace {

std::string block(const Vec4& size) {
    return fmt::format("{{ type = 'box', size = {}, cells = [1, 1, 1, 1] }}", toml(size));
}

std::string cube(double edge) {
    return block(Vec4::Constant(edge));
}

double highest_energy(Simulation& simulation, int steps) {
    double highest = 0.0;
    for (int step = 0; step < steps; ++step) {
        simulation.step();
        highest = std::max(highest, energies_of(simulation.world.state).total());
    }
    return highest;
}

TEST(RigidContact, NothingCatchesOnTheSeamBetweenFlushSlabs) {
    const std::string slabs = body("static", {-20, 0.5, 0, 0}, "", block({40, 1, 40, 40})) +
                              body("static", {20, 0.5, 0, 0}, "", block({40, 1, 40, 40}));
    Random random;
    for (const std::string& shape :
         {cube(0.5), block({0.9, 0.5, 0.2, 0.4}),
          std::string("{ type = 'ball', radius = 0.25, elements = 400 }"),
          std::string("{ type = 'spherinder', radius = 0.25, elements = 1000 }")}) {
        for (const double speed : {0.3, 2.0, 15.0}) {
            const Vec4 velocity(speed, 0, 0.2 * speed * random.uniform(), 0);
            Simulation simulation(scene_of(
                "friction = 0", body("rigid", {random.uniform(-0.7, -0.6), 1.26, 0, 0},
                                     fmt::format("rotation = [{{ plane = 'xz', degrees = {} }}]",
                                                 speed == 2.0 ? 0.0 : 40.0 * random.uniform()),
                                     shape) +
                                    slabs));
            run(simulation, 20);
            Piece& slider = first_piece(simulation);
            wake(slider);
            slider.set_motion(slider.positions(),
                              velocity.replicate(1, slider.solid->mesh.vertex_count()));
            const BodyMeasures end = run(simulation, static_cast<int>(60 * 1.5 / speed));
            EXPECT_LT((end.momentum / end.mass - velocity).norm(), 0.01 * speed) << shape << speed;
        }
    }
}

TEST(RigidContact, ASmallBoxBearsOneOfAHundredMillionTimesItsMass) {
    for (const double edge : {0.3, 0.1, 0.01}) {
        Simulation simulation(
            scene_of("", body("rigid", {0, 0.5 + 1.2 * edge, 0, 0}, "", cube(1.0)) +
                             body("rigid", edge * Vec4(0.1, 0.5, -0.05, 0.08), "", cube(edge))));
        const BodyMeasures end = run(simulation, 90);
        EXPECT_NEAR(end.centre.y(), 0.5 + edge, 0.01 * edge);
        EXPECT_NEAR(nth(simulation, 1).centre.y(), edge / 2.0, 0.01 * edge);
        EXPECT_EQ(end.max_speed, 0.0) << edge;
    }
}

TEST(RigidContact, ACrookedTowerStandsAtEveryScaleThoughKeptAwake) {
    Random random;
    for (const double edge : {0.005, 0.5, 100.0}) {
        std::string bodies;
        for (int i = 0; i < 20; ++i) {
            Vec4 place = 0.04 * edge * random.points(1);
            place.y() = edge * (0.5 + 1.002 * i);
            bodies += body("rigid", place, "", cube(edge));
        }
        Simulation simulation(scene_of("", bodies));
        const Vec4 start = nth(simulation, 19).centre;
        for (int step = 0; step < 400; ++step) {
            wake(first_piece(simulation));
            simulation.step();
        }
        const BodyMeasures top = nth(simulation, 19);
        EXPECT_LT((top.centre - start + 0.038 * edge * Vec4::UnitY()).norm(), 0.02 * edge) << edge;
        EXPECT_LT(top.max_speed, 2e-3 * edge) << edge;
    }
}

TEST(RigidContact, ABlockInManySlabsKeepsItsHeight) {
    Simulation simulation(scene_of("", body("rigid", {0, 0.5, 0, 0}, "", cube(1.0))));
    for (int i = 1; i < 30; ++i)
        execute(Cut{{.plane = {Vec4::UnitY(), i / 30.0}}}, simulation.world.state);
    const BodyMeasures end = run(simulation, 60);
    EXPECT_EQ(end.piece_volumes.size(), 30);
    EXPECT_NEAR(end.bounds.max.y(), 1.0, 1e-3);
    EXPECT_LT(max_penetration(simulation.world.state), 1e-3);
}

/// A box in a pen, which six oblique cuts have made some fifty pieces of.
Scene diced_box(unsigned seed) {
    Scene scene = scene_of("walls = { min = [-1, 0, -1, -1], max = [1, 9, 1, 1] }",
                           body("rigid", {0, 0.5, 0, 0}, "", cube(1.0)));
    Random random(seed);
    for (int i = 0; i < 6; ++i) {
        const Vec4 through = Vec4(0, 0.5, 0, 0) + 0.2 * Vec4(random.points(1));
        scene.events.push_back(
            {3 * i, Cut{{.plane = Hyperplane::through(through, random.direction())}}});
    }
    return scene;
}

TEST(RigidContact, AllTheFragmentsOfADicedBoxCollideAndNoneIsThrown) {
    for (const unsigned seed : {1U, 2U, 3U}) {
        Simulation simulation(diced_box(seed));
        const double start = energies_of(simulation.world.state).total();
        for (int i = 0; i < 15; ++i) {
            ASSERT_LT(run(simulation, 8).bounds.max.y(), 1.1) << seed;
            ASSERT_LT(energies_of(simulation.world.state).total(), 1.01 * start) << seed;
        }
        EXPECT_GT(nth(simulation, 0).piece_volumes.size(), 30);
        EXPECT_LT(max_penetration(simulation.world.state), 0.01) << seed;
    }
}

TEST(RigidContact, AHeapHasOneHashForAllThreadCountsAndResumesToTheBit) {
    Simulation unbroken(diced_box(4));
    with_threads(1, [&] { run(unbroken, 40); });
    Simulation resumed(*unbroken.scene(), unbroken.world.state);
    with_threads(1, [&] { run(unbroken, 30); });
    with_threads(3, [&] { run(resumed, 30); });
    EXPECT_EQ(resumed.world.state.hash(), unbroken.world.state.hash());
}

TEST(RigidContact, ACutLeavesASpeckOnItsNeighbour) {
    // A corner with legs of this length has a 24th of its fourth power.
    for (const std::string_view kind : {"soft", "rigid"}) {
        for (const double leg : {0.06, 0.08}) {
            State state = scene_of(kFreeSpace, body(kind, Vec4::Zero())).start;
            execute(Cut{{.plane = {Vec4::Constant(0.5), 1.0 - leg / 2.0}}}, state);
            const BodyMeasures left = measure(state.bodies[0]);
            EXPECT_EQ(left.piece_volumes.size(), std::pow(leg, 4) / 24.0 < 1e-6 ? 1 : 2);
            EXPECT_NEAR(left.rest_volume, 1.0, 1e-12);
        }
    }
}

TEST(RigidContact, AnElasticBodyKeepsItsEnergyThroughManyBounces) {
    for (const std::string& shape : {cube(0.5), block({1, 0.1, 0.1, 0.1})}) {
        Simulation simulation(
            scene_of("friction = 0", body("rigid", {0, 2, 0, 0},
                                          "restitution = 1\nrotation = [{ plane = 'xy', degrees = "
                                          "25 }, { plane = 'yw', degrees = 50 }]",
                                          shape)));
        const double start = energies_of(simulation.world.state).total();
        EXPECT_LT(highest_energy(simulation, 600), 1.001 * start) << shape;
        EXPECT_GT(energies_of(simulation.world.state).total(), 0.8 * start) << shape;
    }
}

TEST(RigidContact, AGlancingBlowKeepsAngularMomentum) {
    Random random;
    for (const double speed : {1.0, 30.0, 200.0}) {
        const Vec4 aside = 0.3 * Vec4(random.points(1)) + Vec4(-1.7, 0, 0, 0);
        const Vec4 velocity = speed * Vec4::UnitX();
        Simulation simulation(
            scene_of(kFreeSpace,
                     body("rigid", aside, "velocity = " + toml(velocity)) +
                         body("rigid", Vec4::Zero(), "rotation = [{ plane = 'xy', degrees = 20 }]",
                              block({0.5, 2, 1, 1}))));
        run(simulation, 90);
        Bivector sum = Bivector::Zero();
        for (const int i : {0, 1}) {
            const BodyMeasures own = nth(simulation, i);
            sum += own.angular_momentum + wedge(own.centre, own.momentum);
        }
        EXPECT_GT(nth(simulation, 1).momentum.x(), 200.0 * speed);
        EXPECT_TRUE(sum.isApprox(wedge(aside, 1000.0 * velocity), 0.01)) << speed;
    }
}

TEST(RigidContact, ABodysOwnFrictionHoldsAgainstAllThatHasNone) {
    const auto distance = [](std::string_view kind, std::string_view own, std::string_view tables) {
        const std::string slider =
            body(kind, {0, 0.15, 0, 0}, fmt::format("velocity = [0, 0, 0, 3]\n{}", own),
                 "{ type = 'box', size = [1, 0.3, 1, 1], cells = [2, 1, 2, 2] }");
        const std::string table = body("static", Vec4::Zero(), tables, "{ type = 'half-space' }");
        return run(tables.empty() ? scene_of("", slider)
                                  : scene_of("floor = false", slider + table),
                   120)
            .centre.w();
    };
    for (const std::string_view kind : {"soft", "rigid"}) {
        // A kick and a drift stop short by half a step's travel.
        const auto expected = [&](double friction) {
            return 3.0 * 3.0 / (2.0 * friction * 9.81) - (kind == "rigid" ? 3.0 / 120.0 : 0.0);
        };
        EXPECT_NEAR(distance(kind, "friction = 0.2", ""), expected(0.2), 0.02) << kind;
        EXPECT_NEAR(distance(kind, "", "friction = 0.3"), expected(0.3), 0.02) << kind;
        EXPECT_NEAR(distance(kind, "friction = 0.9", "friction = 0.1"), expected(0.3), 0.02)
            << kind;
    }

    const Scratch scratch;
    save_as_scene(
        scratch / "a.toml",
        scene_of("", body("rigid", Vec4::Zero(), "friction = 0.25") + body("rigid", Vec4::Ones()))
            .start,
        {});
    EXPECT_EQ(load_scene(scratch / "a.toml").start.bodies[0].friction, 0.25);
    EXPECT_EQ(load_scene(scratch / "a.toml").start.bodies[1].friction, std::nullopt);
    EXPECT_THAT(error_of([] { scene_of("", body("rigid", Vec4::Zero(), "friction = -1")); }),
                AllOf(StartsWith("test.toml:7"), HasSubstr("friction")));
}

TEST(RigidContact, ABowlHoldsWhatFallsIntoItAtAnyScale) {
    for (const double scale : {0.02, 1.0}) {
        const Scene scene = scene_of(
            "floor = false",
            body("rigid", scale * Vec4(0.3, 0, 0, 0.1), "",
                 fmt::format("{{ type = 'ball', radius = {}, elements = 400 }}", 0.15 * scale)) +
                body("rigid", scale * Vec4(-0.3, 0.2, 0.1, 0), "spin = { xy = 3 }",
                     cube(0.25 * scale)) +
                body("static", Vec4::Zero(), "",
                     fmt::format("{{ type = 'bowl', radius = {}, elements = 3000 }}", scale)));
        Simulation simulation(scene);
        EXPECT_LT(deepest_in_run(simulation, 150), 0.01 * scale);
        for (const int i : {0, 1}) {
            EXPECT_LT(nth(simulation, i).centre.norm(), 0.8 * scale);
            EXPECT_LT(nth(simulation, i).centre.y(), -0.4 * scale);
        }
    }
}

// In 4D two circles always come apart. A circle is linked with a 2-sphere, or here with a torus.
TEST(RigidContact, ARingHangsFromAnotherThatItIsLinkedWith) {
    Simulation simulation(scene_of(
        "floor = false",
        body("rigid", {0, -1.0, 0, 0}, "rotation = [{ plane = 'xy', degrees = 90 }]",
             "{ type = 'spheritorus', ring = 0.4, radius = 0.08, elements = 1500 }") +
            body("static", Vec4::Zero(), "",
                 "{ type = 'tiger', rings = [0.7, 0.7], radius = 0.1, elements = 3000 }")));
    first_piece(simulation).shift({0, 0.2, 0.7, 0});
    EXPECT_LT(deepest_in_run(simulation, 120), 0.01);
    EXPECT_GT(nth(simulation, 0).centre.y(), -1.0);
    EXPECT_LT(overlapping_share(simulation.world.state), 0.01);
}

TEST(RigidContact, ACrushedBodyIsNotShotOut) {
    Simulation simulation(
        scene_of("", body("rigid", {0, 0.25, 0, 0}, "", cube(0.5)) +
                         body("static", {0, 1.1, 0, 0}, "velocity = [0, -0.3, 0, 0]", cube(1.0))));
    run(simulation, 40);
    execute(RemoveBody{1}, simulation.world.state);
    for (int i = 0; i < 60; ++i) ASSERT_LT(run(simulation, 1).max_speed, 0.5);
    EXPECT_NEAR(nth(simulation, 0).centre.y(), 0.25, 1e-3);
}

TEST(RigidContact, NewtonsMethodAndTheProjectiveOneAgreeOnARigidLoad) {
    const auto height = [](std::string_view solver) {
        const Scene scene = scene_of(fmt::format("solver = '{}'", solver),
                                     body("rigid", {0.1, 1.3, 0, 0}, "", cube(0.5)) +
                                         body("soft", {0, 0.5, 0, 0}, "material.young = 1e5"));
        return run(scene, 20).centre.y();
    };
    EXPECT_NEAR(height("projective"), height("newton"), 2e-3);
}

}  // namespace
}  // namespace choron::test
