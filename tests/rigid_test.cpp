#include <cmath>

#include "bodies/inertia.h"
#include "bodies/sleep.h"
#include "math/rotation.h"
#include "recording/frame_source.h"
#include "recording/recording_file.h"
#include "scene/save.h"
#include "support/bodies.h"
#include "support/program.h"

namespace choron::test {
namespace {

constexpr std::string_view kOneCell = "{ type = 'box', cells = [1, 1, 1, 1] }";
constexpr std::string_view kBrick = "{ type = 'box', size = [1, 2, 3, 4], cells = [1, 1, 1, 1] }";

Inertia inertia_of(const Body& own, int piece = 0) {
    return {*own.pieces.at(piece).solid, own.materials};
}

TEST(Rigid, InertiaHasItsClosedFormHoweverCoarseTheMeshAndWhenItIsCut) {
    State state = scene_of(kFreeSpace, body("rigid", Vec4::Zero(), "", kBrick)).start;
    const auto expect_box = [](const Inertia& shape, const Vec4& size) {
        const double mass = 1000 * size.prod();
        const Mat4 expected = (mass / 12.0 * size.cwiseAbs2()).asDiagonal();
        EXPECT_NEAR(shape.mass(), mass, 1e-9 * mass);
        EXPECT_TRUE(shape.second_moment(Mat4::Identity()).isApprox(expected, 1e-9));
    };
    expect_box(inertia_of(state.bodies[0]), {1, 2, 3, 4});
    execute(Cut{{.plane = {Vec4::UnitW(), 0.7}}}, state);
    expect_box(inertia_of(state.bodies[0], 0), {1, 2, 3, 2.7});
    expect_box(inertia_of(state.bodies[0], 1), {1, 2, 3, 1.3});
}

// An eighth of a tetrahedron is taken for one of half its size.
TEST(Rigid, ACutCellOfASheetShrinksInThreeDimensions) {
    const auto tetrahedron = [](double size) {
        return CutMesh(SurfaceMesh{size * Points::Identity(4, 4), {{0, 1, 2, 3}}});
    };
    const auto second_moment = [](const CutMesh& sheet) {
        return Inertia(Solid(sheet, 0.0), std::vector<Material>(1)).second_moment(Mat4::Identity());
    };
    CutMesh eighth = tetrahedron(1.0);
    eighth.fractions[0].corners /= 8.0;
    EXPECT_TRUE(second_moment(eighth).isApprox(second_moment(tetrahedron(0.5)), 1e-9));
}

TEST(Rigid, AMillionStepsLeaveItsRotationOrthogonal) {
    const Body start =
        scene_of(kFreeSpace, body("rigid", Vec4::Zero(), "", kOneCell)).start.bodies[0];
    const Inertia shape = inertia_of(start);
    for (const double zw : {0.37, 1.0, -1.0}) {
        const Bivector spin = Bivector::Unit(kXY) + zw * Bivector::Unit(kZW);
        RigidPose pose{.spin = spin};
        for (int step = 0; step < 1'000'000; ++step) pose = shape.drifted(pose, 1.0 / 60);
        const Mat4& R = pose.rotation;
        EXPECT_TRUE((R.transpose() * R).isIdentity(1e-12));
        EXPECT_NEAR(R.determinant(), 1.0, 1e-12);
        EXPECT_TRUE(pose.spin.isApprox(spin, 1e-5));
    }
}

TEST(Rigid, ATumblingBoxKeepsItsAngularMomentumAndEnergy) {
    Simulation simulation(scene_of(
        kFreeSpace,
        body("rigid", Vec4::Zero(), "spin = { yz = 3, xw = 0.4, xy = 0.5, zw = 0.2 }", kBrick)));
    const BodyMeasures start = run(simulation, 0);
    EXPECT_NEAR(start.angular_momentum[kYZ], 3 * 24'000 * (4 + 9) / 12.0, 1e-6);
    double slowest = 3.0;
    for (int second = 0; second < 60; ++second) {
        const BodyMeasures now = run(simulation, 60);
        ASSERT_TRUE(now.angular_momentum.isApprox(start.angular_momentum, 1e-9));
        ASSERT_NEAR(now.kinetic_energy, start.kinetic_energy, 1e-8 * start.kinetic_energy);
        const Body& own = simulation.world.state.bodies[0];
        slowest = std::min(slowest, own.pieces[0].pose.value_or(RigidPose()).rotation(1, 1));
    }
    EXPECT_LT(slowest, -0.5);
}

TEST(Rigid, ASlidingBallEndsUpRollingAtThreeQuartersOfItsSpeed) {
    for (const Vec4& way : {Vec4(1, 0, 0, 0), Vec4(1, 0, -2, 2).normalized()}) {
        const std::string ball =
            body("rigid", {0, 0.5, 0, 0}, "velocity = " + toml(3 * way), "{ type = 'ball' }");
        const std::string table =
            body("static", {0, -0.5, 0, 0}, "",
                 "{ type = 'box', size = [20, 1, 20, 20], cells = [7, 1, 7, 7] }");
        for (const Scene& scene : {scene_of("", ball), scene_of("floor = false", ball + table)}) {
            const BodyMeasures end = run(scene, 180);
            EXPECT_LT((end.momentum / end.mass - 2.25 * way).norm(), 0.005 * 2.25);
            EXPECT_NEAR(end.centre.y(), 0.5, 1e-4);
        }
    }
}

TEST(Rigid, ABounceRisesByTheSquareOfTheRestitution) {
    for (const std::string_view shape :
         {kOneCell, std::string_view("{ type = 'ball', elements = 400 }")}) {
        for (const double e : {0.0, 0.5, 0.9}) {
            Simulation simulation(scene_of(
                "", body("rigid", {0, 2.5, 0, 0}, fmt::format("restitution = {}", e), shape)));
            run(simulation, 39);
            double highest = 0.0;
            for (int step = 0; step < 50; ++step)
                highest = std::max(highest, run(simulation, 1).centre.y() - 0.5);
            EXPECT_NEAR(highest, 2.0 * e * e, 0.05 * 2.0 * e * e + 1e-4) << shape << e;
        }
    }
}

TEST(Rigid, FiveTesseractsStandForAMinuteAsleepOrNot) {
    std::string bodies;
    for (int i = 0; i < 5; ++i) bodies += body("rigid", {0, 0.5 + i, 0, 0});
    for (const bool is_kept_awake : {false, true}) {
        Simulation simulation(scene_of("", bodies));
        for (int step = 0; step < 3600; ++step) {
            if (is_kept_awake) wake(first_piece(simulation));
            simulation.step();
        }
        const BodyMeasures top = nth(simulation, 4);
        EXPECT_LT((top.centre - Vec4(0, 4.5, 0, 0)).norm(), 1e-4);
        EXPECT_TRUE(is_kept_awake ? top.max_speed < 1e-5 : top.max_speed == 0.0);
    }
}

TEST(Rigid, SleepersWakeWhenTheyAreHitOrTheirSupportGoes) {
    const Scene scene =
        scene_of("", body("rigid", {0, 1.5, 0, 0}) + body("static", {0, 0.5, 0, 0}) +
                         body("rigid", {-6, 9.4, 0, 0.3}, "velocity = [4, 0, 0, 0]"));
    Simulation hit(scene);
    ASSERT_EQ(run(hit, 60).max_speed, 0.0);
    State asleep = hit.world.state;
    double fastest = 0.0;
    for (int step = 0; step < 40; ++step) fastest = std::max(fastest, run(hit, 1).max_speed);
    EXPECT_GT(fastest, 0.1);

    execute(RemoveBody{1}, asleep);
    Simulation dropped(scene, asleep);
    EXPECT_LT(run(dropped, 20).centre.y(), 1.0);
}

TEST(Rigid, ItCanBeDraggedThrownAndHungFromAPin) {
    const BodyMeasures thrown = run(
        scene_of(kFreeSpace,
                 body("rigid", Vec4::Zero()) +
                     "[[event]]\ngrab = { from = [0, 0, 0, 0], to = [1, 0, 0, 1], steps = 30 }"),
        60);
    EXPECT_LT((thrown.momentum / thrown.mass - Vec4(2, 0, 0, 2)).norm(), 0.01);

    Simulation swing(scene_of(
        "floor = false",
        body("rigid", Vec4::Zero(), "pin = [{ min = [0.4, 0.4, -9, -9], max = [9, 9, 9, 9] }]")));
    double furthest = 0.0;
    for (int step = 0; step < 90; ++step) {
        const Vec4 centre = run(swing, 1).centre;
        ASSERT_NEAR((centre - Vec4(0.5, 0.5, 0, 0)).norm(), std::sqrt(0.5), 2e-3);
        furthest = std::max(furthest, centre.x());
    }
    EXPECT_GT(furthest, 0.9);
}

TEST(Rigid, SwitchingKindKeepsCentreAndMomenta) {
    Simulation simulation(
        scene_of(kFreeSpace,
                 body("soft", Vec4::Zero(),
                      "velocity = [1, 0, 0, 0]\nspin = { xw = 2 }\nstretch = [1.3, 1, 0.8, 1]")));
    const BodyMeasures soft = run(simulation, 3);
    execute(SetKind{0, Kind::kRigid, 0.3}, simulation.world.state);
    const BodyMeasures rigid = run(simulation, 0);
    EXPECT_NEAR(rigid.volume, 1.0, 1e-12);
    EXPECT_TRUE(rigid.centre.isApprox(soft.centre, 1e-9));
    EXPECT_TRUE(rigid.momentum.isApprox(soft.momentum, 1e-9));
    EXPECT_TRUE(rigid.angular_momentum.isApprox(soft.angular_momentum, 1e-9));

    run(simulation, 20);
    execute(SetKind{0, Kind::kSoft, 0.3}, simulation.world.state);
    EXPECT_TRUE(run(simulation, 20).momentum.isApprox(soft.momentum, 1e-6));
    execute(SetKind{0, Kind::kStatic, 0.3}, simulation.world.state);
    execute(Cut{{.plane = Hyperplane::through(run(simulation, 0).centre, Vec4::UnitX())}},
            simulation.world.state);
    const BodyMeasures still = run(simulation, 5);
    EXPECT_EQ(still.max_speed, 0.0);
    EXPECT_EQ(still.piece_volumes.size(), 1);
}

TEST(Rigid, WhatCannotBeIsRefusedWithTheReason) {
    const auto refusal = [](std::string_view world, const std::string& bodies) {
        return error_of([&] { scene_of(world, bodies); });
    };
    EXPECT_THAT(refusal("", body("rigid", Vec4::Zero(), "stretch = [2, 1, 1, 1]")),
                AllOf(StartsWith("test.toml:7"), HasSubstr("needs a soft body")));
    EXPECT_THAT(refusal("", body("rigid", Vec4::Zero(), "", "{ type = 'half-space' }")),
                HasSubstr("for a half-space"));
    EXPECT_THAT(refusal("", body("static", Vec4::Zero(),
                                 "pin = [{ min = [0, 0, 0, 0], max = [1, 1, 1, 1] }]")),
                HasSubstr("needs no pin"));
    EXPECT_THAT(refusal("", body("rigid", Vec4::Zero(), "restitution = 1.5")),
                HasSubstr("restitution"));
    EXPECT_THAT(
        refusal("walls = { min = [0, 0, 0, 0], max = [1, 1, 1, 0] }", body("soft", Vec4::Zero())),
        HasSubstr("leave no room"));
}

void expect_stored_kinds(const State& state) {
    EXPECT_EQ(state.settings.walls.value_or(Box()).max, Vec4(2, 5, 2, 1));
    EXPECT_TRUE(state.settings.contact);
    ASSERT_EQ(state.bodies.size(), 3);
    EXPECT_EQ(state.bodies[0].kind, Kind::kRigid);
    EXPECT_EQ(state.bodies[0].restitution, 0.7);
    EXPECT_TRUE(state.bodies[2].is_half_space);

    // The rigid box still stands on the soft one, with the half-space bearing both. Its dent is
    // that of the modulus which arap had in 0.1.0.
    Simulation simulation(Scene{}, state);
    Material& soft = simulation.world.state.bodies[1].materials.front();
    soft.young /= 1.0 + soft.poisson;
    simulation.step();
    Vec4 borne = Vec4::Zero();
    for (const CachedContact& contact :
         simulation.world.state.bodies[1].pieces.at(0).cache.contacts_with({2}))
        borne += contact.force;
    EXPECT_NEAR(borne.y(), 2000 * 9.81, 0.02 * 2000 * 9.81);
    EXPECT_NEAR(run(simulation, 30).centre.y(), 1.5, 0.01);
}

TEST(Rigid, TheVersion5FixturesOpenWholeAndASavedSceneKeepsItsKinds) {
    const State end =
        FrameSource::of(open_recording(fixture("recording-version-5-kinds.chrec")).recording)
            ->recorded(20)
            .state;
    expect_stored_kinds(end);
    expect_stored_kinds(load_scene(fixture("bodies-version-5-kinds.toml")).start);

    const Scratch scratch;
    save_as_scene(scratch / "again.toml", end, {});
    expect_stored_kinds(load_scene(scratch / "again.toml").start);
}

// Only gravity works on it afterwards.
TEST(RigidPins, AStretchedBodyThatIsMadeRigidStaysOnItsPin) {
    Simulation simulation(
        one_body("floor = false\ndamping = 8",
                 "shape = { type = 'box', cells = [2, 2, 2, 2] }\nmaterial.young = 3e4\n"
                 "[[body.pin]]\nmin = [0.49, 0.49, 0.49, 0.49]\nmax = [9, 9, 9, 9]"));
    run(simulation, 240);
    const int corner = first_piece(simulation).pinned.at(0).vertex;
    execute(SetKind{0, Kind::kRigid, 0.2}, simulation.world.state);
    EXPECT_LT((first_piece(simulation).position(corner) - Vec4::Constant(0.5)).norm(), 1e-5);
    const double start = energies_of(simulation.world.state).total();
    const BodyMeasures end = run(simulation, 30);
    EXPECT_LT(energies_of(simulation.world.state).total(), start + 0.01 * 9.81 * end.mass);
}

}  // namespace
}  // namespace choron::test
