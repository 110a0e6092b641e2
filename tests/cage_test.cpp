// Bodies whose detail is embedded in a cage.

#include "scene/save.h"
#include "support/cuts.h"
#include "support/models.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

class Caged : public Importing {
protected:
    /// A model in 0.1 m cubes, 0.2 m deep in w and with a budget far below its elements.
    Scene scene_of(const std::function<bool(int, int)>& is_filled, std::string_view world,
                   std::string_view body, int elements = 400) {
        std::vector<Eigen::Vector3i> places;
        for (int i = 0; i < 200; ++i) {
            if (is_filled(i % 10, i / 10 % 10)) places.emplace_back(i % 10, i / 10 % 10, i / 100);
        }
        scratch.write("a.mesh", medit_of(cubes_at(places)));
        Scene scene = load_scene(scratch.write(
            "a.toml",
            fmt::format("[world]\n{}\n[[body]]\nshape = {{ type = 'file', path = 'a.mesh', scale = "
                        "0.1, extrude = 0.2, layers = 2, elements = {} }}\n{}",
                        world, elements, body)));
        EXPECT_TRUE(scene.start.bodies[0].pieces[0].solid->detail);
        return scene;
    }

    /// 1 by 1 by 0.2 by 0.2.
    Scene slab(std::string_view world, std::string_view body) {
        return scene_of([](int, int) { return true; }, world, body);
    }

    /// Two prongs, which a gap of 0.1 parts above y = 0.2.
    static bool is_in_fork(int x, int y) { return y < 2 || x != 4; }
};

TEST_F(Caged, TheCageHasTheDetailsMassAndCentreAndShowsItsSurface) {
    const BodyMeasures fork = measure(scene_of(is_in_fork, kFreeSpace, "").start.bodies[0]);
    EXPECT_LT(fork.elements, 800);
    EXPECT_GE(fork.detail_elements, 184 * 48);
    EXPECT_NEAR(fork.mass, 1000 * 0.92 * 0.04, 1e-6);
    EXPECT_LT((fork.centre - Vec4(0.5 - 0.08 * 0.45, 0.5 - 0.08 * 0.6, 0.092, 0) / 0.92).norm(),
              1e-9);
    EXPECT_NEAR(fork.boundary_volume, 2 * 0.92 * 0.2 + 0.2 * (2 * 0.92 + 5.6 * 0.2), 1e-9);
}

TEST_F(Caged, AHangingBarStretchesAsTheoryHasIt) {
    const Scene scene = slab("floor = false\ndamping = 10",
                             "material = { young = 1e6, poisson = 0 }\npin = { min = [-9, 0.999, "
                             "-9, -9], max = [9, 9, 9, 9] }");
    EXPECT_NEAR((0.5 - run(scene, 200).centre.y()) / (1000 * 9.81 / 3e6), 1.0, 0.03);
}

TEST_F(Caged, ItRestsOnItsOwnSurfaceAndNotOnTheCage) {
    const Scene ball = one_body("damping = 5",
                                "shape = { type = 'implicit', parts = [{ radius = 0.5 }], elements "
                                "= 400 }\nposition = [0, 0.8, 0, 0]\nmaterial.young = 1e7");
    const BodyMeasures landed = run(ball, 120);
    EXPECT_GT(landed.detail_elements, 0);
    EXPECT_NEAR(landed.bounds.min.y(), 0.0, 1e-3);
    EXPECT_NEAR(landed.centre.y(), 0.5, 0.03);
}

TEST_F(Caged, ACutGoesThroughTheDetailAndKeepsMassAndMomentum) {
    Simulation simulation(scene_of(is_in_fork, kFreeSpace, "velocity = [0, 0, 1, 0]"));
    Cut cut = cut_along(Vec4::UnitY(), 0.53);
    cut.part = 1.0;
    execute(cut, simulation.world.state);
    const BodyMeasures parts = run(simulation, 30);
    const auto is_area = [](double area) { return testing::DoubleNear(0.04 * area, 1e-9); };
    EXPECT_THAT(parts.piece_volumes,
                ElementsAre(is_area(0.53 - 0.033), is_area(0.5 * 0.47), is_area(0.4 * 0.47)));
    EXPECT_LT((parts.momentum - Vec4(0, 0, 36.8, 0)).norm(), 1e-3);
    EXPECT_NEAR(parts.bounds.size().y(), 1.5, 0.01);
    execute(Undo{}, simulation.world.state);
    EXPECT_EQ(run(simulation, 1).piece_volumes.size(), 1);
}

TEST_F(Caged, AStrokeRedoesOnlyTheCellsThatItEntersAndGivesTheCageOfAFreshStart) {
    Simulation simulation(slab(kFreeSpace, ""));
    const auto solid = [&] { return simulation.world.state.bodies[0].pieces.at(0).solid; };
    execute(Scalpel{Vec4::UnitX(), {{0.43, 1.1, 0, 0}, {0.47, 0.3, 0, 0}}, 8},
            simulation.world.state);
    for (int step = 0; step < 8; ++step) {
        const CageCells before = solid()->detail->cells;
        simulation.step();
        const auto& [fine, grid, embedding, cells] = *solid()->detail;
        const auto is_shared = [&](const auto& cell) {
            return std::ranges::count(before, cell) > 0;
        };
        EXPECT_GE(2 * std::ranges::count_if(cells, is_shared), std::ssize(cells));

        const Grid own = grid.value_or(Grid());
        const CutMesh fresh = build_cage(*fine, own, bin_by_cell(*fine, own)).cut_mesh;
        EXPECT_EQ(solid()->mesh.vertex_count(), fresh.mesh.vertex_count());
        EXPECT_EQ(solid()->fractions, fresh.fractions);
    }
    EXPECT_GT(solid()->mesh.vertex_count(),
              slab(kFreeSpace, "").start.bodies[0].pieces[0].x().cols());
}

TEST_F(Caged, AScalpelAnEraserAndAHandWorkOnTheDetail) {
    const auto after = [&](const std::string& event) {
        return run(slab(kFreeSpace, "[[event]]\n" + event), 90);
    };
    const BodyMeasures halves = after(
        "scalpel = { normal = [1, 0, 0, 0], path = [[0.43, 1.1, 0, 0], [0.43, -0.1, 0, 0]], steps "
        "= 12 }");
    EXPECT_THAT(halves.piece_volumes, ElementsAre(testing::DoubleNear(0.57 * 0.04, 1e-6),
                                                  testing::DoubleNear(0.43 * 0.04, 1e-6)));
    // So large a ball is nearly a half-space.
    EXPECT_NEAR(after("erase = { centre = [100.75, 0.5, 0.1, 0], radius = 100 }").rest_volume,
                0.75 * 0.04, 1e-4);
    EXPECT_NEAR(after("grab = { from = [0.5, 0.5, 0.1, 0], to = [0.5, 0.5, 0.1, 1], steps = 90 }")
                    .centre.w(),
                1.0, 0.05);
    EXPECT_NEAR(
        run(slab("floor = false", "[[event]]\npin = { centre = [0.5, 1, 0.1, 0], radius = 0.2 }"),
            60)
            .centre.y(),
        0.5, 0.15);
}

TEST_F(Caged, ItTearsWhenItIsPulledTooFar) {
    const Scene scene = scene_of([](int, int y) { return y < 2; }, kFreeSpace, R"(
        material.tear_stretch = 1.3
        pin = [{ min = [-9, -9, -9, -9], max = [0.01, 9, 9, 9] },
               { min = [0.99, -9, -9, -9], max = [9, 9, 9, 9], velocity = [1, 0, 0, 0] }])",
                                 150);
    EXPECT_EQ(run(scene, 10).piece_volumes.size(), 1);
    const BodyMeasures torn = run(scene, 90);
    EXPECT_THAT(torn.piece_volumes, testing::SizeIs(AllOf(testing::Ge(2), testing::Le(4))));
    EXPECT_NEAR(torn.mass, 8.0, 1e-6);
}

TEST_F(Caged, ARegionOfTheDetailHasItsOwnDensity) {
    const Scene scene = slab(
        kFreeSpace,
        "[[body.region]]\nmin = [-9, -9, -9, -9]\nmax = [0.3, 9, 9, 9]\nmaterial.density = 3000");
    EXPECT_NEAR(run(scene, 2).mass, 0.04 * (0.3 * 3000 + 0.7 * 1000), 1e-6);
}

TEST_F(Caged, ItIsRecordedAndSavedWithItsDetail) {
    const Scene scene =
        scene_of(is_in_fork, "",
                 "[[event]]\nstep = 5\ncut = { normal = [0, 1, 0, 0], offset = 0.5, part = 1 }");
    const std::vector<State> live = record(scene, 40, scratch / "a.chrec");
    const auto source = FrameSource::of(open_recording(scratch / "a.chrec").recording);
    for (const int step : {0, 7, 40})
        EXPECT_LT(compare_states(source->recorded(step).state, live[step]), 1e-4);

    save_as_scene(scratch / "saved.toml", live.back(), {});
    Simulation again(load_scene(scratch / "saved.toml"));
    EXPECT_EQ(again.world.state.hash(), live.back().hash());
    execute(cut_along(Vec4::UnitW(), 0.03), again.world.state);
    EXPECT_EQ(run(again, 5).piece_volumes.size(), 6);
}

TEST_F(Caged, TheVersion5FixturesOpenWhole) {
    const RecordedStep end =
        FrameSource::of(open_recording(fixture("recording-version-5-cage.chrec")).recording)
            ->recorded(6);
    for (const State& state :
         {end.state, load_scene(fixture("bodies-version-5-cage.toml")).start}) {
        const BodyMeasures body = measure(state.bodies.at(0));
        EXPECT_GT(body.detail_elements, body.elements);
        EXPECT_NEAR(body.rest_volume, std::numbers::pi * 0.25, 1e-9);
        EXPECT_THAT(body.piece_volumes,
                    ElementsAre(testing::_, testing::DoubleNear(0.3 * body.rest_volume, 1e-9)));
        EXPECT_NEAR(body.momentum.x(), 2.0 * body.mass, 1.0);
    }
}

}  // namespace
}  // namespace choron::test
