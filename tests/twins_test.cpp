// Runs that must agree: the tuned path and the reference, thread counts, and restored states.

#include "base/simd.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

Scene moved(Scene scene, const Vec4& shift) {
    Body& body = scene.start.bodies.front();
    body.pieces.front().x.edit().colwise() += shift;
    for (PinnedVertex& held : body.pieces.front().pinned) held.origin += shift;
    for (Pin& pin : body.pins) pin.centre += shift;
    return scene;
}

std::vector<Points> trajectory(Scene scene, Solver solver, int steps) {
    scene.start.settings.solver = solver;
    Simulation simulation(scene);
    std::vector<Points> positions;
    while (std::ssize(positions) < steps) {
        simulation.step();
        positions.push_back(first_piece(simulation).x());
    }
    return positions;
}

double widest_gap(const std::vector<Points>& a, const std::vector<Points>& b, const Vec4& shift) {
    double widest = 0.0;
    for (std::size_t step = 0; step < a.size(); ++step) {
        const Points gaps = (a[step] - b[step]).colwise() - shift;
        widest = std::max(gaps.colwise().norm().maxCoeff<Eigen::PropagateNaN>(), widest);
    }
    return widest;
}

TEST(Twins, TheTunedPathFollowsTheReferenceOnTheTwistingBlock) {
    const Scene scene = load_scene("twisting-block");
    const std::vector<Points> reference = trajectory(scene, Solver::kReference, 100);
    ASSERT_GT((reference.back() - reference.front()).cwiseAbs().maxCoeff(), 0.2);

    for_each_simd_target([&] {
        for (const Vec4& shift : {Vec4(0, 0, 0, 0), Vec4(1000, 1000, -1000, 1000)}) {
            const double gap = widest_gap(trajectory(moved(scene, shift), Solver::kProjective, 100),
                                          reference, shift);
            fmt::print("{} at x = {}: {:.2g} of the block's edge\n", simd_target(), shift.x(), gap);
            EXPECT_LT(gap, 1e-3);
        }
    });
}

TEST(Twins, TheTunedPathFollowsTheReferenceThroughALandingAndAGrab) {
    const Scene scene = one_body("", R"(
        shape = { type = 'box', cells = [2, 2, 2, 2] }
        position = [0, 0.9, 0, 0]
        rotation = [{ plane = 'yw', degrees = 20 }]
        [[event]]
        step = 30
        grab = { from = [0, 1, 0.5, 0], to = [1, 1.5, 0, 1], steps = 30 })");
    EXPECT_LT(widest_gap(trajectory(scene, Solver::kProjective, 70),
                         trajectory(scene, Solver::kReference, 70), Vec4::Zero()),
              1e-3);
}

TEST(Twins, TheStateHashIsTheSameForOneTwoAndFourThreads) {
    for (const char* name : {"twisting-block", "jelly", "hanging-bar"}) {
        const Scene scene = load_scene(name);
        const std::uint64_t alone = hash_after(scene, 100, 1);
        EXPECT_NE(alone, scene.start.hash());
        EXPECT_EQ(hash_after(scene, 100, 2), alone) << name;
        EXPECT_EQ(hash_after(scene, 100, 4), alone) << name;
    }
}

TEST(Twins, ACopiedStateRunsOnToTheSameBits) {
    // The copy is taken with the body on the floor and in the hand.
    Scene scene = one_body("", fmt::format("{}position = [0, 0.5, 0, 0]\n[[event]]\ngrab = {{ from "
                                           "= [0.5, 0.2, 0, 0], to = [2, 0.2, 0, 0], steps = 40 }}",
                                           kSmallBox));
    Simulation unbroken(scene);
    run(unbroken, 20);
    ASSERT_FALSE(first_piece(unbroken).cache.contacts.empty());
    scene.start = unbroken.world.state;
    Simulation resumed(scene);

    run(unbroken, 40);
    run(resumed, 40);
    EXPECT_EQ(resumed.world.state.hash(), unbroken.world.state.hash());
}

}  // namespace
}  // namespace choron::test
