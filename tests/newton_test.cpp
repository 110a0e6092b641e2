#include "support/scenes.h"
#include "support/sdirk.h"

namespace choron::test {
namespace {

State after(Scene scene, Solver solver, int iterations, int steps) {
    scene.start.settings.solver = solver;
    scene.start.settings.iterations = iterations;
    Simulation simulation(scene);
    run(simulation, steps);
    EXPECT_EQ(simulation.world.unconverged_steps(), 0);
    return simulation.world.state;
}

const Points& positions(const State& state) {
    return state.bodies[0].pieces[0].x();
}

/// How far the real-time solver ends from Newton's, over how far Newton's has moved.
double disagreement(const Scene& scene, int iterations, int steps) {
    const Points truth = positions(after(scene, Solver::kNewton, 1, steps));
    Points start = positions(scene.start);
    for (int step = 1; start.cols() != truth.cols(); ++step)  // until it is cut
        start = positions(after(scene, Solver::kNewton, 1, step));
    return (positions(after(scene, Solver::kProjective, iterations, steps)) - truth).norm() /
           (truth - start).norm();
}

Scene cantilever(std::string_view world, std::string_view cells, std::string_view material) {
    return one_body(
        fmt::format("floor = false\n{}", world),
        fmt::format(
            "shape = {{ type = 'box', size = [0.2, 1.2, 0.2, 0.2], cells = {} }}\n"
            "material = {{ {} }}\npin = {{ min = [-9, -9, -9, -9], max = [9, -0.599, 9, 9] }}",
            cells, material));
}

// A lone pentachoron can only stretch evenly, which is one mode with a mass m and a stiffness k.
// A violent strain gets implicit Euler's step, which from rest leaves 1 / (1 + h^2 k / m) of it.
TEST(Newton, TakesTheIntegratorsStepToEightDigits) {
    const auto share_left = [](double strain) {
        const Scene scene =
            one_body(kFreeSpace, fmt::format("{0}stretch = [{1}, {1}, {1}, {1}]\nmaterial = {{ "
                                             "model = 'corotational', young = 2.4e5, "
                                             "mass_damping = 0, stiffness_damping = 0 }}",
                                             kOnePentachoron, 1.0 + strain));
        const Points x = positions(after(scene, Solver::kNewton, 1, 1));
        return ((x.col(0) - x.col(1)).norm() / std::sqrt(8.0) - 1.0) / strain;
    };
    const double w2 = (8 * 1e5 + 16 * 1e5) / (1000 * 3.2);
    EXPECT_NEAR(share_left(0.2), sdirk_step(Eigen::Matrix2d{{0, 1}, {-w2, 0}} / 60)(0, 0), 2e-8);
    EXPECT_NEAR(share_left(0.5), 1.0 / (1.0 + w2 / 3600), 2e-8);
}

// Euler and Bernoulli's tip deflection under its own weight is rho g A L^4 / (8 E I). In 4D the
// section is a cube of side a, with A = a^3 and I = a^5 / 12.
TEST(Newton, ACantileverApproachesBeamTheoryFromBelow) {
    const double theory = 1.5 * 1000 * 9.81 * std::pow(1.2, 4) / (2e8 * 0.2 * 0.2);
    double last = 0.0;
    for (const int n : {1, 2, 3, 4}) {
        const Scene scene = cantilever("gravity = [9.81, 0, 0, 0]\ntime_step = 1",
                                       fmt::format("[{0}, {1}, {0}, {0}]", n, 6 * n),
                                       "model = 'neo-hookean', young = 2e8, poisson = 0");
        const auto part_of_theory = [&](Solver solver, int steps) {
            return (positions(after(scene, solver, 10, steps)) - positions(scene.start))
                       .row(0)
                       .maxCoeff() /
                   theory;
        };
        const double part = part_of_theory(Solver::kNewton, 1);
        EXPECT_GT(part, last);
        EXPECT_LT(part, 1.0);
        EXPECT_NEAR(part_of_theory(Solver::kProjective, 30) / part, 1.0, 0.01);
        last = part;
    }
    EXPECT_GT(last, 0.8);
}

TEST(Newton, TheRealTimeSolverComesToRestInTheSameShapeInEveryModel) {
    for (const std::string_view model : kModelNames) {
        Scene scene = cantilever("gravity = [6, -6, 0, 3]\ndamping = 8", "[2, 8, 1, 1]",
                                 fmt::format("model = '{}', young = 1e6, poisson = 0.28", model));
        const Points real_time = positions(after(scene, Solver::kProjective, 10, 300));
        scene.start.settings.time_step = 10.0;
        const Points truth = positions(after(scene, Solver::kNewton, 1, 3));
        EXPECT_GT((truth - positions(scene.start)).cwiseAbs().maxCoeff(), 0.1);
        EXPECT_LT((real_time - truth).norm(), 0.01 * (truth - positions(scene.start)).norm())
            << model;
    }
}

TEST(Newton, AgreesOnFrictionGrabsPokesCutsAndSheets) {
    const std::string box =
        "shape = { type = 'box', cells = [2, 2, 2, 2] }\nposition = [0, 0.52, 0, 0]\n";
    for (const std::string& body :
         {box + "material = 'jelly'\nvelocity = [1, 0, 0, 0.5]",
          box + "material = 'rubber'\n[[event]]\ngrab = { from = [0.5, 1, 0, 0], to = [1, 1.5, 0, "
                "0] }",
          box + "material = 'flesh'\n[[event]]\npoke = { from = [0, 1, 0, 0], radius = 1, depth = "
                "0.5 }",
          box + "[[event]]\nstep = 3\ncut = { normal = [1, 0.2, 0, 0], offset = 0.1, part = 1 }",
          std::string("shape = { type = 'sheet', cells = [3, 3, 2] }\nposition = [0, 0.3, 0, 0]\n"
                      "pin = { min = [-9, -9, -9, -9], max = [-0.49, 9, 9, 9] }")}) {
        EXPECT_LT(disagreement(one_body("", body), 100, 20), 2e-3) << body;
    }
}

TEST(Newton, RefusesAPieceThatIsTooLargeAndSkipsOneThatIsAllPinned) {
    EXPECT_THAT(error_of([] {
                    one_body("solver = 'newton'",
                             "shape = { type = 'box', cells = [1, 1, 1, 1300] }");
                }),
                HasSubstr("up to 10000 vertices, and body 1 has 10408"));
    const Scene held = one_body(
        "", std::string(kSmallBox) + "pin = { min = [-9, -9, -9, -9], max = [9, 9, 9, 9] }");
    EXPECT_EQ(positions(after(held, Solver::kNewton, 1, 2)), positions(held.start));
}

}  // namespace
}  // namespace choron::test
