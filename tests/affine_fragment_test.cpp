#include "bodies/affine_fragment.h"

#include "cutting/tools.h"
#include "scene/save.h"
#include "support/bodies.h"
#include "support/cuts.h"
#include "support/program.h"

namespace choron::test {
namespace {

constexpr std::string_view kFineBox = "{ type = 'box', cells = [4, 4, 4, 4] }";

/// It leaves the simplex at the corner (1, 1, 1, 1) / 2 whose edges from there are this long.
Cut corner_cut(double edge) {
    return cut_along(Vec4::Ones(), 2.0 - edge);
}

State wobbling_box() {
    Simulation simulation(scene_of(
        kFreeSpace, body("soft", Vec4::Zero(),
                         "stretch = [1.05, 1, 0.97, 1]\nspin = { xy = 0.3, zw = 0.5 }", kFineBox)));
    run(simulation, 3);
    return simulation.world.state;
}

TEST(AffineFragment, OnlyASmallPieceIsOneAndItKeepsItsWholeMesh) {
    State state = scene_of(kFreeSpace, body("soft", Vec4::Zero(), "", kFineBox)).start;
    execute(corner_cut(0.6), state);
    execute(cut_along(Vec4::UnitX(), -0.2), state);
    const Body& cut = state.bodies[0];
    ASSERT_EQ(cut.pieces.size(), 3);
    for (const Piece& piece : cut.pieces) {
        const bool is_corner = piece.solid->rest_volume < 0.01;
        EXPECT_EQ(piece.x().cols() == 5, is_corner);
        if (!is_corner) continue;
        EXPECT_NEAR(piece.solid->rest_volume, std::pow(0.6, 4) / 24.0, 1e-12);
        EXPECT_GT(piece.solid->finest().mesh.element_count(), 50);
        const Box bounds = piece.solid->bounds(piece.x());
        EXPECT_LT((bounds.min - Vec4::Constant(-0.1)).norm(), 1e-9);
        EXPECT_LT((bounds.max - Vec4::Constant(0.5)).norm(), 1e-9);
    }
    expect_valid(cut);
}

TEST(AffineFragment, MakingOneAndCuttingItAgainKeepMassAndMomentaAndGainNoEnergy) {
    State state = wobbling_box();
    for (const Cut& cut : {corner_cut(0.7), cut_along(Vec4::UnitW(), 0.4)}) {
        const BodyMeasures before = measure(state.bodies[0]);
        execute(cut, state);
        const BodyMeasures after = measure(state.bodies[0]);
        EXPECT_TRUE(state.bodies[0].pieces.back().solid->is_affine());
        EXPECT_NEAR(after.mass, before.mass, 1e-9 * before.mass);
        EXPECT_LT((after.centre - before.centre).norm(), 1e-9);
        EXPECT_LT((after.momentum - before.momentum).norm(), 1e-9 * before.mass);
        EXPECT_LT((after.angular_momentum - before.angular_momentum).norm(), 1e-9 * before.mass);
        EXPECT_LT(after.kinetic_energy + after.elastic_energy,
                  (1.0 + 1e-6) * (before.kinetic_energy + before.elastic_energy));
    }
    EXPECT_EQ(state.bodies[0].pieces.size(), 4);
}

TEST(AffineFragment, UsersStillSeeEachOfItsVerticesUnderItsId) {
    State state = scene_of(kFreeSpace, body("soft", {3, 0, 0, 0}, "", kFineBox)).start;
    execute(cut_along(Vec4::Ones(), 4.4), state);
    const Piece seen = unreduced(state.bodies[0].pieces.at(1));
    EXPECT_TRUE(state.bodies[0].pieces[1].solid->is_affine());
    EXPECT_LT(((seen.x() - seen.solid->mesh.vertices).colwise() - Vec4(3, 0, 0, 0)).norm(), 1e-9);
    EXPECT_THAT(seen.solid->ancestry, testing::Contains(testing::Field(&Ancestry::id, 624)));
    EXPECT_EQ(measure(state.bodies[0]).vertices,
              state.bodies[0].pieces[0].x().cols() + seen.x().cols());
}

/// A cube of edge 0.4 from a corner of the box, alone on the floor.
Simulation lone_cube() {
    Simulation simulation(scene_of("damping = 8", body("soft", {0, 0.5, 0, 0}, "", kFineBox)));
    State& state = simulation.world.state;
    for (int axis = 0; axis < 4; ++axis)
        execute(cut_along(Vec4::Unit(axis), axis == 1 ? 0.4 : -0.1), state);
    std::erase_if(state.bodies[0].pieces,
                  [](const Piece& piece) { return piece.solid->rest_volume > 0.03; });
    return simulation;
}

// With a uniform strain e, the elastic energy is mu e^2 V and the weight does the work
// rho g V e L / 2. The centre then sinks by e L / 2 = rho g L^2 / (8 mu).
TEST(AffineFragment, SinksUnderItsWeightByTheClosedForm) {
    Simulation simulation = lone_cube();
    ASSERT_TRUE(simulation.world.state.bodies[0].pieces.at(0).solid->is_affine());
    const Material material;
    const double sink = material.density * 9.81 * 0.4 * 0.4 / (8.0 * material.mu());
    EXPECT_NEAR(0.2 - run(simulation, 120).centre.y(), sink, 0.1 * sink);
}

TEST(AffineFragment, AHandLiftsItByACornerAndAPinHoldsItThroughACut) {
    Simulation simulation = lone_cube();
    State& state = simulation.world.state;
    execute(Drag{{-0.1, 0.4, -0.1, -0.1}, {-0.1, 1.5, -0.1, -0.1}, 40}, state);
    const Vec4 centre = run(simulation, 39).centre;
    EXPECT_GT(centre.y(), 0.9);

    execute(PinDown{{centre, 0.3}}, state);
    execute(cut_along(Vec4::UnitY(), centre.y()), state);
    EXPECT_EQ(state.bodies[0].pieces.size(), 2);
    EXPECT_LT((run(simulation, 30).centre - centre).norm(), 1e-6);
    execute(Unpin{{centre, 1.0}}, state);
    EXPECT_LT(run(simulation, 60).centre.y(), 0.4);
}

// A piece that was pinned when it was cut becomes one at the blade's next touch.
TEST(AffineFragment, AHandKeepsItsHoldOnAPieceThatAScalpelOnlyGrazes) {
    Simulation simulation(scene_of(kFreeSpace, body("soft", Vec4::Zero(), "", kFineBox)));
    State& state = simulation.world.state;
    execute(PinDown{{Vec4::Constant(0.5), 0.1}}, state);
    execute(corner_cut(0.6), state);
    execute(Unpin{{Vec4::Zero(), 9.0}}, state);
    ASSERT_FALSE(state.bodies[0].pieces.at(1).solid->is_affine());
    execute(BeginGrab{1, 0, Vec4::Constant(0.45)}, state);
    execute(Scalpel{Vec4::UnitX(), {{0.49999, 0.8, 0, 0}, {0.49999, -0.3, 0, 0}}, 40}, state);
    for (int step = 0; step < 40; ++step) {
        move_scalpels(state);
        const Grab& grab = state.grabs.at(1);
        const Piece& held = *std::ranges::find(state.bodies[0].pieces, grab.piece, &Piece::id);
        for (const VertexWeight& term : grab.weights.terms)
            ASSERT_LT(term.vertex, held.x().cols()) << step;
        EXPECT_LT((grab.held_point(held) - Vec4::Constant(0.45)).norm(), 1e-9);
    }
    EXPECT_TRUE(state.bodies[0].pieces.at(1).solid->is_affine());
}

TEST(AffineFragment, ItIsSavedAndGoesOnToTheSameBits) {
    const Scratch scratch;
    State state = wobbling_box();
    execute(corner_cut(0.7), state);
    save_as_scene(scratch / "cut.toml", state, View());
    Simulation opened(load_scene(scratch / "cut.toml"));
    ASSERT_TRUE(opened.world.state.bodies[0].pieces.at(1).solid->is_affine());
    World kept(state);
    for (int step = 0; step < 5; ++step) {
        opened.step();
        kept.step();
    }
    EXPECT_EQ(opened.world.state.hash(), kept.state.hash());
}

}  // namespace
}  // namespace choron::test
