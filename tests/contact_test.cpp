#include <cmath>

#include "support/bodies.h"

namespace choron::test {
namespace {

constexpr std::array<std::string_view, 2> kMovingKinds{"soft", "rigid"};

double energy_of(const BodyMeasures& own) {
    return own.kinetic_energy + own.elastic_energy;
}

TEST(Contact, BodiesThatOverlapInXyzButNotInWPassEachOther) {
    for (const std::string_view kind : kMovingKinds) {
        for (const double w : {1.02, 0.9}) {
            Simulation simulation(scene_of(
                kFreeSpace,
                body(kind, {-1.5, 0, 0, 0}, "velocity = [3, 0, 0, 0]") + body(kind, {0, 0, 0, w})));
            run(simulation, 60);
            const double taken = nth(simulation, 1).momentum.norm() / 3000.0;
            EXPECT_TRUE(w > 1.0 ? taken < 1e-6 : taken > 0.1)
                << kind << " at " << w << ": " << taken;
        }
    }
}

// A rod along x falls on a plate that is wide in z and w, and stands on its edge. Each is one cell,
// so neither has a vertex anywhere near the other.
TEST(Contact, BodiesThatMeetOnlyEdgeAgainstTriangleCollide) {
    for (const std::string_view kind : kMovingKinds) {
        SCOPED_TRACE(kind);
        Simulation simulation(scene_of(
            kFreeSpace,
            body(kind, {0, 0.8, 0, 0},
                 "velocity = [0, -1, 0, 0]\nmaterial.young = 1e7\n"
                 "rotation = [{ plane = 'yz', degrees = 35 }, { plane = 'yw', degrees = 25 }]",
                 "{ type = 'box', size = [4, 0.2, 0.2, 0.2], cells = [1, 1, 1, 1] }") +
                body("static", {0, 0, 0.3, -0.2}, "rotation = [{ plane = 'xy', degrees = 45 }]",
                     "{ type = 'box', size = [0.3, 0.3, 4, 4], cells = [1, 1, 1, 1] }")));
        int edges = 0;
        for (int step = 0; step < 40; ++step) {
            simulation.step();
            for (const Body& own : simulation.world.state.bodies) {
                for (const CachedContact& contact : own.pieces[0].cache.contacts) {
                    ASSERT_THAT(contact.features.second,
                                testing::AnyOf(testing::Ge(0), Features::kWitness));
                    ++edges;
                }
            }
            ASSERT_LT(max_penetration(simulation.world.state), 0.01);
        }
        EXPECT_GT(edges, 0);
        EXPECT_GT(nth(simulation, 0).centre.y(), 0.28);
    }
}

TEST(Contact, ACollisionKeepsMomentumAndGainsNoEnergy) {
    for (const std::string_view first : kMovingKinds) {
        for (const std::string_view second : kMovingKinds) {
            SCOPED_TRACE(fmt::format("{} against {}", first, second));
            Simulation simulation(scene_of(
                kFreeSpace,
                body(first, {-1, 0, 0, 0}, "velocity = [3, 0.2, 0, 0.3]\nrestitution = 0.8") +
                    body(second, {0.6, 0.3, 0.1, 0.2},
                         "rotation = [{ plane = 'xy', degrees = 20 }, { plane = 'xw', degrees = 10 "
                         "}]")));
            const BodyMeasures start = nth(simulation, 0);
            for (int step = 0; step < 60; ++step) {
                const BodyMeasures a = run(simulation, 1);
                const BodyMeasures b = nth(simulation, 1);
                ASSERT_LT((a.momentum + b.momentum - start.momentum).norm(),
                          1e-6 * start.momentum.norm());
                ASSERT_LT(energy_of(a) + energy_of(b), (1.0 + 1e-6) * energy_of(start));
            }
            EXPECT_GT(nth(simulation, 1).momentum.x(), 0.3 * start.momentum.x());
        }
    }
}

TEST(Contact, ABlockSlidesItsClosedFormDistanceOnTheFloorOrAnotherBody) {
    const std::string table = body("static", {0, -0.5, 0, 0}, "",
                                   "{ type = 'box', size = [6, 1, 6, 6], cells = [3, 1, 3, 3] }");
    const double distance = 3.0 * 3.0 / (2 * 0.5 * 9.81);
    for (const std::string_view kind : kMovingKinds) {
        for (const Vec4& way :
             {Vec4(1, 0, 0, 0), Vec4(0, 0, 0, -1), Vec4(1, 0, -2, 2).normalized()}) {
            const std::string block =
                body(kind, {0, 0.15, 0, 0}, "velocity = " + toml(3.0 * way),
                     "{ type = 'box', size = [1, 0.3, 1, 1], cells = [2, 1, 2, 2] }");
            for (const Scene& scene :
                 {scene_of("", block), scene_of("floor = false", block + table)}) {
                const Vec4 end = run(scene, 70).centre;
                EXPECT_NEAR(end.dot(way), distance, 0.05 * distance) << kind;
                EXPECT_LT((end - end.dot(way) * way - Vec4(0, 0.15, 0, 0)).norm(), 0.02) << kind;
            }
        }
    }
}

TEST(Contact, ASlopeHoldsABlockBelowTheFrictionAngleAndNotAbove) {
    for (const std::string_view kind : kMovingKinds) {
        for (const double angle : {std::atan(0.5) - 0.03, std::atan(0.5) + 0.06}) {
            const std::string turn =
                fmt::format("rotation = [{{ plane = 'yw', degrees = {} }}]", degrees(angle));
            const Vec4 up(0, std::cos(angle), 0, std::sin(angle));
            Simulation simulation(
                scene_of("floor = false",
                         body(kind, 0.15 * up, turn + "\nmaterial.young = 1e6",
                              "{ type = 'box', size = [1, 0.3, 1, 1], cells = [2, 1, 2, 2] }") +
                             body("static", Vec4::Zero(), turn, "{ type = 'half-space' }")));
            const BodyMeasures end = run(simulation, 120);
            const double speed =
                std::max(0.0, 2.0 * 9.81 * (std::sin(angle) - 0.5 * std::cos(angle)));
            EXPECT_NEAR(end.momentum.norm() / end.mass, speed, 0.03 * speed + 1e-3) << kind;
        }
    }
}

TEST(Contact, ThreeStiffSoftTesseractsStandStacked) {
    std::string bodies;
    for (int i = 0; i < 3; ++i)
        bodies += body("soft", {0.05 * i, 0.5 + i, 0, 0}, "material.young = 1e7");
    Simulation simulation(scene_of("", bodies));
    EXPECT_LT(deepest_in_run(simulation, 1200), 1e-3);
    const BodyMeasures top = nth(simulation, 2);
    EXPECT_LT((top.centre - Vec4(0.1, 2.5, 0, 0)).norm(), 0.015);
    EXPECT_LT(top.max_speed, 1e-3);
}

TEST(Contact, TheHalvesOfACutBodyRestOnEachOther) {
    for (const std::string_view kind : kMovingKinds) {
        Simulation simulation(scene_of(
            "", body(kind, {0, 0.5, 0, 0}, "material.young = 1e6") +
                    "[[event]]\nstep = 40\ncut = { normal = [0.1, 1, 0, 0], offset = 0.56 }"));
        EXPECT_LT(deepest_in_run(simulation, 200), 2e-3) << kind;
        const BodyMeasures end = nth(simulation, 0);
        EXPECT_EQ(end.piece_volumes.size(), 2);
        EXPECT_LT((end.centre - Vec4(0, 0.5, 0, 0)).norm(), 0.01) << kind;
        EXPECT_LT(end.max_speed, 0.01) << kind;
    }
}

// Without contact the upper lip would hang from the end of the slit, and sink into the lower.
TEST(Contact, TheLipsOfASlitRestOnEachOtherOnceTheScalpelHasStopped) {
    const auto sag = [](std::string_view world) {
        Scene scene = scene_of(
            world, body("soft", {0, 0.5, 0, 0}, "", "{ type = 'box', cells = [4, 4, 4, 4] }"));
        scene.events.push_back(
            {0, Scalpel{Vec4::UnitY(), {{0.6, 0.55, 0.0, 0.0}, {-0.2, 0.55, 0.0, 0.0}}, 10}});
        Simulation simulation(scene);
        run(simulation, 100);
        EXPECT_EQ(nth(simulation, 0).piece_volumes.size(), 1);
        simulation.world.state.settings.contact = true;
        return max_penetration(simulation.world.state);
    };
    constexpr double kCell = 0.25;
    EXPECT_GT(sag("contact = false"), 0.2 * kCell);
    EXPECT_LT(sag(""), 0.05 * kCell);
}

TEST(Contact, NothingAt20MetresASecondPassesAThinWall) {
    const std::string thin = body("static", Vec4::Zero(), "",
                                  "{ type = 'box', size = [0.1, 9, 9, 9], cells = [1, 2, 2, 2] }");
    Random random;
    for (const std::string_view kind : kMovingKinds) {
        for (const std::string_view shape :
             {kCoarseBox, std::string_view("{ type = 'ball', radius = 0.1, elements = 400 }"),
              std::string_view(
                  "{ type = 'box', size = [0.1, 0.1, 0.1, 0.1], cells = [1, 1, 1, 1] }")}) {
            for (const double turn : {0.0, 20.0, 45.0}) {
                const std::string thrown = body(
                    kind, {random.uniform(-1.5, -1.1), 0.1, 0, 0},
                    fmt::format(
                        "velocity = [20, 1, 0, 0]\nrotation = [{{ plane = 'xw', degrees = {} }}]",
                        turn),
                    shape);
                EXPECT_LT(run(scene_of(kFreeSpace, thrown + thin), 20).bounds.max.x(), -0.04)
                    << kind << shape << turn;
            }
        }
    }
}

TEST(Contact, BodiesThatStartInEachOtherPartGently) {
    for (const std::string_view kind : kMovingKinds) {
        for (const Vec4& offset :
             {Vec4(0.5, 0, 0, 0), Vec4(0.3, 0.4, 0.1, 0.2), Vec4(0, 0, 0, 0)}) {
            SCOPED_TRACE(fmt::format("{} at {}", kind, toml(offset)));
            Simulation simulation(
                scene_of(kFreeSpace, body(kind, Vec4::Zero()) + body(kind, offset)));
            for (int i = 0; i < 24; ++i) ASSERT_LT(run(simulation, 10).max_speed, 1.0);
            EXPECT_LT(max_penetration(simulation.world.state), 0.01);
            EXPECT_GT((nth(simulation, 1).centre - nth(simulation, 0).centre).norm(), 0.98);
        }
    }
}

TEST(Contact, ABodyMovingAlongWAloneMeetsTheSameObstacleInEitherOrder) {
    const std::string near = body("static", {0, 0, 0, 2});
    const std::string far = body("static", {0, 0, 0, 3});
    for (const std::string_view kind : kMovingKinds) {
        const std::string box = body(kind, Vec4::Zero(), "velocity = [-0.0, -0.0, -0.0, 4]");
        Simulation one(scene_of(kFreeSpace, fmt::format("{}{}{}", box, near, far)));
        Simulation other(scene_of(kFreeSpace, fmt::format("{}{}{}", box, far, near)));
        const BodyMeasures end = run(one, 40);
        EXPECT_EQ(run(other, 40).centre, end.centre);
        EXPECT_LT(end.bounds.max.w(), 1.5);
        EXPECT_LT(end.momentum.w(), 0.0);
        EXPECT_LT(end.momentum.head<3>().norm(), 0.01 * 4000) << kind;
    }
}

TEST(Contact, AMovingObstacleCarriesAndPushes) {
    for (const std::string_view kind : kMovingKinds) {
        Simulation belt(
            scene_of("floor = false", body(kind, {0, 0.5, 0, 0}, "material.young = 1e7") +
                                          body("static", Vec4::Zero(), "velocity = [0, 0.2, 0, 1]",
                                               "{ type = 'half-space' }")));
        EXPECT_LT((run(belt, 120).momentum / 1000.0 - Vec4(0, 0.2, 0, 1)).norm(), 0.01) << kind;

        Simulation ram(scene_of("friction = 0.1",
                                body(kind, {0, 0.5, 0, 0}) +
                                    body("static", {-1.2, 0.5, 0, 0}, "velocity = [1, 0, 0, 0]")));
        EXPECT_LT(deepest_in_run(ram, 120), 0.01);
        EXPECT_NEAR(nth(ram, 1).centre.x(), 0.8, 1e-9);
        EXPECT_GT(nth(ram, 0).centre.x(), 1.75) << kind;
    }
}

TEST(Contact, WallsKeepBodiesIn) {
    for (const std::string_view kind : kMovingKinds) {
        Simulation simulation(scene_of("walls = { min = [-1, -5, -1, -1], max = [1, 2, 1, 1] }",
                                       body(kind, {0, 1, 0, 0}, "velocity = [6, 9, -5, -12]")));
        EXPECT_LT(deepest_in_run(simulation, 200), 0.01) << kind;
        EXPECT_LT(nth(simulation, 0).bounds.max.maxCoeff(), 1.5);
        EXPECT_NEAR(nth(simulation, 0).bounds.min.y(), 0.0, 1e-3);
    }
}

TEST(Contact, ASheetCatchesABodyAndAnotherSheet) {
    const std::string hammock =
        body("soft", {0, 1, 0, 0},
             "material.young = 1e6\npin = [{ min = [-9, -9, -9, -9], max = [-0.79, 9, 9, 9] }, "
             "{ min = [0.79, -9, -9, -9], max = [9, 9, 9, 9] }]",
             "{ type = 'sheet', size = [1.6, 1.6, 1.6], cells = [6, 6, 6] }");
    const std::string_view box =
        "{ type = 'box', size = [0.4, 0.4, 0.4, 0.4], cells = [2, 2, 2, 2] }";
    for (const std::string& load :
         {body("soft", {0, 1.6, 0, 0}, "", box), body("rigid", {0, 1.6, 0, 0}, "", box),
          body("rigid", {0, 1.6, 0, 0}, "", "{ type = 'ball', radius = 0.2, elements = 400 }"),
          body("soft", {0, 1.3, 0, 0}, "",
               "{ type = 'sheet', size = [0.7, 0.7, 0.7], cells = [4, 4, 4] }")}) {
        Simulation simulation(scene_of("damping = 2", load + hammock));
        EXPECT_LT(deepest_in_run(simulation, 120), 0.02) << load;
        EXPECT_GT(nth(simulation, 0).bounds.min.y(), nth(simulation, 1).bounds.min.y() - 0.01)
            << load;
    }
}

/// A strip whose ends are turned against each other, and brought together.
Scene small_wringing(std::string_view world) {
    return scene_of(fmt::format("{}damping = 10\nfriction = 0.2\n{}", kFreeSpace, world), R"(
        [[body]]
        shape = { type = 'box', size = [1.8, 0.1, 0.8, 0.3], cells = [12, 1, 5, 1] }
        [[body.pin]]
        min = [-9, -9, -9, -9]
        max = [-0.89, 9, 9, 9]
        velocity = [0.2, 0, 0, 0]
        spin = { yz = -2.5 }
        [[body.pin]]
        min = [0.89, -9, -9, -9]
        max = [9, 9, 9, 9]
        velocity = [-0.2, 0, 0, 0]
        spin = { yz = 2.5 })");
}

TEST(Contact, ABodyDoesNotPassThroughItself) {
    Simulation ghost(small_wringing("contact = false"));
    run(ghost, 112);
    ghost.world.state.settings.contact = true;
    ASSERT_GT(max_penetration(ghost.world.state), 0.02);

    Simulation solid(small_wringing(""));
    EXPECT_LT(deepest_in_run(solid, 130), 0.05 * mean_edge_length(solid.world.state));
    EXPECT_FALSE(first_piece(solid).cache.contacts.empty());
}

TEST(Contact, NewtonsMethodBearsOutTheRealTimeWringing) {
    Simulation fast(small_wringing(""));
    run(fast, 104);
    Simulation exact(*fast.scene(), fast.world.state);
    exact.world.state.settings.solver = Solver::kNewton;
    const Points before = first_piece(fast).x();
    run(fast, 5);
    run(exact, 5);
    ASSERT_FALSE(first_piece(exact).cache.contacts.empty());
    const double moved = (first_piece(exact).x() - before).norm();
    const double gap = (first_piece(exact).x() - first_piece(fast).x()).norm();
    fmt::print("they differ by {:.3f} of the motion; {} steps did not converge\n", gap / moved,
               exact.world.unconverged_steps());
    EXPECT_LT(gap, 0.1 * moved);
    EXPECT_LT(max_penetration(exact.world.state), 1e-3);
}

TEST(Contact, UnderNewtonsMethodAStackSinksByItsClosedForm) {
    const std::string_view stuff = "material = { young = 1e6, poisson = 0 }";
    Simulation simulation(
        scene_of("solver = 'newton'\ndamping = 20",
                 body("soft", {0, 0.5, 0, 0}, stuff) + body("rigid", {0, 1.5, 0, 0})));
    run(simulation, 50);
    const double sag = 1.5 * 1000 * 9.81 / 1e6;
    EXPECT_NEAR(1.5 - nth(simulation, 1).centre.y(), sag, 0.03 * sag);
}

/// Soft, rigid and static bodies, a ball and a sheet, in one heap that is cut.
Scene mixed_heap() {
    return scene_of(
        "walls = { min = [-1, 0, -1, -1], max = [1, 9, 1, 1] }",
        body("soft", {0, 0.5, 0, 0}) + body("rigid", {0.3, 1.6, 0, 0.2}, "spin = { xy = 1 }") +
            body("rigid", {-0.6, 1.5, 0, 0}, "",
                 "{ type = 'ball', radius = 0.3, elements = 400 }") +
            body("soft", {0, 2.4, 0, 0}, "", "{ type = 'sheet', cells = [3, 3, 3] }") +
            body("static", {-0.9, 0, 0, 0}, "", "{ type = 'ball', radius = 0.3, elements = 400 }") +
            "[[event]]\nstep = 30\ncut = { normal = [0, 0, 1, 0], offset = 0.1 }");
}

TEST(Contact, AHeapHasOneHashForAllThreadCountsAndResumesToTheBit) {
    const std::uint64_t expected = hash_after(mixed_heap(), 100, 1);
    EXPECT_EQ(hash_after(mixed_heap(), 100, 2), expected);
    EXPECT_EQ(hash_after(mixed_heap(), 100, 4), expected);

    Simulation first(mixed_heap());
    run(first, 80);
    ASSERT_TRUE(first.world.can_be_resumed());
    Simulation second(*first.scene(), first.world.state);
    run(second, 20);
    EXPECT_EQ(second.world.state.hash(), expected);
}

}  // namespace
}  // namespace choron::test
