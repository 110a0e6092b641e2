#include <cmath>

#include "dynamics/stage.h"
#include "geometry/nearest_point.h"
#include "math/rotation.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

Vec4 position_of(Simulation& simulation, const Vec4& rest_point) {
    const Piece& piece = first_piece(simulation);
    const SolidMesh& mesh = piece.solid->mesh;
    return nearest_point(mesh.vertices, mesh.elements, rest_point).point.at(piece.x());
}

TEST(Grab, CarriesThePointToItsGoalAndHoldsTheBodysWeight) {
    for (const double young : {1e5, 1e8}) {
        Simulation simulation(one_body(
            "damping = 5",
            fmt::format("{}position = [0, 0.5, 0, 0]\nmaterial.young = {}", kSmallBox, young)));
        State& state = simulation.world.state;
        const Vec4 top(0, 0.5, 0, 0);
        execute(BeginGrab{7, 0, top}, state);
        execute(MoveGrab{7, {0, 3, 0, 0.1}, 120}, state);
        run(simulation, 400);
        EXPECT_LT((position_of(simulation, top) - Vec4(0, 3, 0, 0.1)).norm(), 0.03) << young;
        EXPECT_NEAR(state.grabs.at(7).force.y(), 9810.0, 100.0);
        // The stiff one goes over to stages once it has left the floor.
        EXPECT_EQ(simulation.world.factor_log().factorisations, young == 1e5 ? 1 : 2);
    }
}

TEST(Grab, ABodyLetGoKeepsTheHandsSpeed) {
    Simulation simulation(
        one_body(kFreeSpace, fmt::format("{}material.young = 1e7\n[[event]]\nstep = 5\ngrab = {{ "
                                         "from = [0, 0, 0, 0], to = [1, 0, 0, 2], steps = 60 }}",
                                         kSmallBox)));
    EXPECT_LT(run(simulation, 5).max_speed, 1e-5 / kStageShare);
    EXPECT_GT(run(simulation, 1).max_speed, 0.1);
    run(simulation, 59);
    EXPECT_TRUE(simulation.world.state.grabs.empty());
    const BodyMeasures body = run(simulation, 60);
    EXPECT_TRUE(body.centre.isApprox(Vec4(2, 0, 0, 4), 0.01)) << body.centre;
}

TEST(Grab, AnEventTakesTheNearestBody) {
    Simulation simulation(
        one_body(kFreeSpace, fmt::format("{0}[[body]]\n{0}position = [0, 0, 0, 3]\n[[event]]\ngrab "
                                         "= {{ from = [0, 0, 0, 2], to = [0, 1, 0, 2.5] }}",
                                         kSmallBox)));
    EXPECT_LT(run(simulation, 30).centre.norm(), 1e-9);
    EXPECT_GT(measure(simulation.world.state.bodies[1]).centre.y(), 0.2);
}

TEST(Grab, EndsWhenItsBodyIsRemoved) {
    Simulation simulation(one_body("", kSmallBox));
    State& state = simulation.world.state;
    execute(BeginGrab{0, 0, Vec4::Zero()}, state);
    simulation.step();
    execute(RemoveBody{0}, state);
    execute(MoveGrab{0, Vec4::Ones(), 1}, state);
    execute(BeginGrab{1, 0, Vec4::Zero()}, state);
    execute(Drag{Vec4::Zero(), Vec4::Ones(), 1}, state);
    simulation.step();
    EXPECT_TRUE(state.grabs.empty());
}

TEST(Pin, MovesOnlyBetweenItsStartAndItsStop) {
    Simulation simulation(one_body(
        kFreeSpace,
        fmt::format(
            "{}[[body.pin]]\nmin = [0.5, -9, -9, -9]\nmax = [9, 9, 9, 9]\nvelocity = [0, 0, 1, 0]\n"
            "spin.yw = 2\ncentre = [0, 1, 0, 0]\nstart = 10\nstop = 40",
            kSmallBox)));
    const Vec4 corner = Vec4::Constant(0.5);
    run(simulation, 10);
    EXPECT_TRUE(position_of(simulation, corner).isApprox(corner));
    run(simulation, 50);
    const Vec4 expected = plane_rotation(kYW, 1.0) * (corner - Vec4::UnitY()) + Vec4(0, 1, 0.5, 0);
    EXPECT_TRUE(position_of(simulation, corner).isApprox(expected, 1e-9));
}

TEST(Pin, AWhollyPinnedBodyStaysEvenWhenGrabbed) {
    const BodyMeasures body = run(
        one_body("", fmt::format("{}pin = {{ min = [-9, -9, -9, -9], max = [9, 9, 9, 9] }}\n"
                                 "[[event]]\ngrab = {{ from = [0, 0, 0, 0], to = [1, 1, 1, 1] }}",
                                 kSmallBox)),
        10);
    EXPECT_EQ(body.max_speed, 0.0);
}

// A physical pendulum swings through the vertical after a quarter of 2 pi sqrt(I / (m g d)).
// A stiff one is the hard case: Projective Dynamics alone would leave it all but still.
TEST(Pin, AStiffBodyOnAHingeSwingsAtItsClosedFormRate) {
    const double tilt = 0.1;
    Simulation simulation(one_body(
        fmt::format("floor = false\ndamping = 5\ntime_step = 0.005\ngravity = [{}, {}, 0, 0]",
                    9.81 * std::sin(tilt), -9.81 * std::cos(tilt)),
        "shape = { type = 'box', size = [0.2, 1, 0.2, 0.2], cells = [2, 10, 2, 2] "
        "}\nmaterial.young = 1e9\n"
        "pin = [{ min = [0, 0.5, -9, -9], max = [0, 9, 9, 9] }]"));
    while (run(simulation, 1).centre.x() < 0.5 * std::sin(tilt))
        ASSERT_LT(simulation.world.state.time, 1.0);
    const double inertia = 1.0 / 3 + 0.04 / 12;
    EXPECT_NEAR(simulation.world.state.time,
                std::numbers::pi / 2 * std::sqrt(inertia / (9.81 * 0.5)), 0.01);
}

TEST(Material, ChangingItRefactorsAndChangesTheSag) {
    Simulation simulation(
        one_body("", fmt::format("{}position = [0, 0.5, 0, 0]\nmaterial.young = 1e6", kSmallBox)));
    const double stiff_sag = 0.5 - run(simulation, 120).centre.y();
    execute(SetMaterial{0, {.young = 5e5}}, simulation.world.state);
    EXPECT_NEAR(0.5 - run(simulation, 200).centre.y(), 2 * stiff_sag, 0.02 * stiff_sag);
    // Once for the material, and once more since it is now soft enough for stages.
    EXPECT_EQ(simulation.world.factor_log().factorisations, 3);
    EXPECT_LT(simulation.world.residual(), 1e-6);
}

}  // namespace
}  // namespace choron::test
