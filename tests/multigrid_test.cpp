#include "linalg/multigrid.h"

#include "base/indices.h"
#include "base/parallel.h"
#include "dynamics/system_matrix.h"
#include "linalg/approximate_inverse.h"
#include "linalg/cholesky.h"
#include "linalg/point_sums.h"
#include "support/bodies.h"

namespace choron::test {
namespace {

SymmetricMatrix matrix_of(const std::string& body) {
    Simulation simulation(parse_scene("[[body]]\n" + body, "a.toml"));
    while (simulation.world.state.step < std::ssize(simulation.scene()->events)) simulation.step();
    const Body& own = simulation.world.state.bodies[0];
    return SystemMatrix(*own.pieces[0].solid, own.materials, 1.0 / 60.0)
        .build(indices(own.pieces[0].x().cols()));
}

Points seeded(int columns, double phase) {
    return Points::NullaryExpr(4, columns, [&](Eigen::Index i) {
        return std::sin(phase * static_cast<double>(i * i)) + 0.3;
    });
}

TEST(MultigridCycle, IsSymmetricAndTakesMostOfTheErrorOfAnyBodyAway) {
    const std::string box = "shape = { type = 'box', cells = [6, 6, 6, 6] }\n";
    for (const std::string& body :
         {box, box + "material.young = 1e9",
          std::string("shape = { type = 'ball', elements = 30000 }\nmaterial.young = 1e7"),
          box +
              "[[body.region]]\nmin = [-9, 0.3, -9, -9]\nmax = [9, 9, 9, 9]\nmaterial.young = 1e8",
          box + "[[event]]\ncut = { normal = [1, 0.2, 0.1, 0], centre = [0, 0.5, 0, 0], radius = "
                "0.7 }"}) {
        SCOPED_TRACE(body);
        const SymmetricMatrix A = matrix_of(body);
        Multigrid cycle(A);
        const Points b = A * seeded(A.size(), 0.7);
        Points exact = b;
        Cholesky(A).solve_all(exact);
        Points near = b;
        cycle.solve_all(near);
        EXPECT_LT(dot(near - exact, A * Points(near - exact)), 0.05 * dot(exact, b));

        const Points c = b + A * seeded(A.size(), 1.3);
        Points other = c;
        cycle.solve_all(other);
        EXPECT_NEAR(dot(near, c) / dot(other, b), 1.0, 1e-3);
    }
}

// Power iteration on I - cycle A finds the error that a cycle reduces least. A ball's skewed
// elements have soft modes that no diagonal sees, and a rind has some that need smooth aggregates.
TEST(MultigridCycle, LeavesLessThanAQuarterOfItsWorstError) {
    for (const char* body : {"shape = { type = 'ball', elements = 100000 }",
                             "shape = { type = 'box', cells = [8, 8, 8, 8] }\n[[body.region]]\n"
                             "min = [-9, 0.3, -9, -9]\nmax = [9, 9, 9, 9]\nmaterial.young = 1e7"}) {
        const SymmetricMatrix A = matrix_of(body);
        Multigrid cycle(A);
        Points error = seeded(A.size(), 0.7);
        double left = 0.0;
        for (int i = 0; i < 20; ++i) {
            error /= std::sqrt(dot(error, A * error));
            Points correction = A * error;
            cycle.solve_all(correction);
            error -= correction;
            left = std::sqrt(dot(error, A * error));
        }
        EXPECT_LT(left, 0.25) << body;
    }
}

// A = I + 1 1^T has the inverse I - 1 1^T / (n + 1).
TEST(ApproximateInverse, IsExactWhereItsPatternIsFull) {
    MatrixBuilder A(4);
    for (int i = 0; i < 4; ++i) {
        for (int j = 0; j <= i; ++j) A.add(i, j, i == j ? 2.0 : 1.0);
    }
    const SparseRows G = approximate_inverse_factor(SparseRows::of(A.build()));
    const Points inverse = G.transposed() * (G * Points(Mat4::Identity()));
    EXPECT_LT((inverse - Mat4::Identity() + Mat4::Constant(0.2)).norm(), 1e-12);
}

TEST(MultigridCycle, IsChosenForALargeBlockButNotForASmallOneOrALongBar) {
    EXPECT_TRUE(Multigrid::suits(matrix_of("shape = { type = 'box', cells = [9, 9, 9, 9] }")));
    EXPECT_FALSE(Multigrid::suits(matrix_of("shape = { type = 'box', cells = [6, 6, 6, 6] }")));
    EXPECT_FALSE(Multigrid::suits(
        matrix_of("shape = { type = 'box', size = [30, 1, 1, 1], cells = [90, 3, 3, 3] }")));
}

class LargeBlock : public ::testing::Test {
protected:
    LargeBlock() {
        std::string text(built_in_scene_text("twisting-block"));
        text.replace(text.find("[6, 6, 6, 6]"), 12, "[11, 9, 9, 9]");
        scene = parse_scene(text, "a.toml");
    }

    Scene scene;
};

// Its pins start with a jerk. In a steady twist both errors would be only the rounding of floats.
void expect_step_near_the_converged_one(State start) {
    start.bodies[0].materials[0].young = 1e6;
    for (Pin& pin : start.bodies[0].pins) pin.spin *= 20.0;
    const auto step_with = [&](Solver solver, int iterations) {
        World world(start);
        world.state.settings.solver = solver;
        world.state.settings.iterations = iterations;
        world.step();
        return world.state.bodies[0].pieces[0].x();
    };
    const Points converged = step_with(Solver::kProjective, 100);
    EXPECT_LT((step_with(Solver::kProjective, 10) - converged).norm(),
              1.2 * (step_with(Solver::kReference, 10) - converged).norm());
}

TEST_F(LargeBlock, AStepIsAsNearToTheConvergedOneAsWithTheExactFactor) {
    expect_step_near_the_converged_one(scene.start);
}

TEST_F(LargeBlock, FollowsAGashWithTheSameBitsOnAnyThreads) {
    scene.events.push_back({1, Cut{{.plane = {Vec4::UnitX(), 0.02},
                                    .radius = 0.4,
                                    .from = {0, 1.4, 0, 0},
                                    .to = {0, 1.4, 0, 0}}}});
    std::vector<std::uint64_t> hashes;
    for (const int threads : {1, 3}) {
        Simulation simulation(scene);
        with_threads(threads, [&] {
            while (simulation.world.state.step < 4) simulation.step();
        });
        EXPECT_GT(simulation.world.state.bodies[0].pieces[0].x().cols(), 12'000);
        EXPECT_LT(simulation.world.residual(), 1e-5);
        hashes.push_back(simulation.world.state.hash());
    }
    EXPECT_EQ(hashes[0], hashes[1]);
}

}  // namespace
}  // namespace choron::test
