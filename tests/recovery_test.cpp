// Inversion, crushing and divergence.

#include "dynamics/elasticity/reference_elasticity.h"
#include "dynamics/projective_step.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Recovery, ABodyThatStartsFlatOrInsideOutRegainsItsVolume) {
    for (const char* stretch :
         {"1, 0, 1, 1", "1, 1, 1, -0.5", "1, 1, 1, -1", "-1, -1, -1, 1", "0, 0, 1, 1"}) {
        for (const char* shape : {"type = 'box'", "type = 'ball', elements = 2000"}) {
            const BodyMeasures body =
                run(one_body(kFreeSpace,
                             fmt::format("shape = {{ {} }}\nstretch = [{}]", shape, stretch)),
                    180);
            EXPECT_NEAR(body.volume / body.rest_volume, 1.0, 1e-3) << stretch << shape;
            EXPECT_EQ(body.inverted, 0);
        }
    }
}

// A point has no orientation. A stiff body unfolds from it as one, but the parts of a soft one
// each choose their own way, and may settle in a twist: a local minimum of the energy.
TEST(Recovery, AStiffBodyUnfoldsFromASinglePoint) {
    const BodyMeasures body = run(
        one_body(kFreeSpace, "shape.type = 'box'\nmaterial.young = 1e7\nstretch = [0, 0, 0, 0]"),
        120);
    EXPECT_NEAR(body.volume, 1.0, 1e-3);
    EXPECT_EQ(body.inverted, 0);
}

/// Takes one step by hand, and checks the objective after each iteration, in double precision.
void step_downhill(State& state, PieceSystem& system) {
    Body& body = state.bodies.front();
    ProjectiveStep step(state.settings, body, body.pieces.front(), system);
    step.predict();
    step.begin(TimeStage::kWhole);
    std::vector<Constraint> none;
    step.join(&none);
    ReferenceElasticity exact(*body.pieces.front().solid, body.materials);
    const auto objective = [&] {
        Points gradient;
        return step.inertial_energy(step.positions()) + exact.evaluate(step.positions(), gradient);
    };
    const double precision = system.precision();
    for (int i = 0; step.wants(i); ++i) {
        const double before = objective();
        const double rounding = precision * (std::sqrt(before * system.total_weight()) +
                                             precision * system.total_weight());
        step.find_direction();
        step.advance_alone();
        ASSERT_LE(objective(), before + rounding);
    }
    step.finish();
}

TEST(Recovery, AVertexPushedThroughItsFacetComesBackAndTheObjectiveNeverRises) {
    const std::string simplex =
        "shape = { type = 'mesh', pentachora = [[0, 1, 2, 3, 4]], "
        "vertices = [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]] }";
    for (const std::string& shape :
         {simplex, std::string("shape = { type = 'box', cells = [1, 2, 1, 2] }")}) {
        for (const Solver solver : {Solver::kProjective, Solver::kReference}) {
            for (const int iterations : {1, 2, 3, 30, 31}) {
                SCOPED_TRACE(fmt::format("{} iterations, {}", iterations, shape));
                State state = one_body(kFreeSpace, shape).start;
                state.settings.solver = solver;
                state.settings.iterations = iterations;
                Body& body = state.bodies.front();
                body.pieces.front().x.edit().col(0) += Vec4(0.9, 0.6, 0.7, 0.8);
                ASSERT_GT(measure(body).inverted, 0);

                PieceSystem system({body.pieces.front(), body.materials, state.settings});
                for (int step = 0; step < 150; ++step) step_downhill(state, system);
                const BodyMeasures end = measure(body);
                EXPECT_EQ(end.inverted, 0);
                EXPECT_NEAR(end.volume / end.rest_volume, 1.0, 0.01);
            }
        }
    }
}

TEST(Recovery, ASoftTesseractPressedFlatSpringsBack) {
    // A pin on its top presses it onto the floor in a second, and is then taken away.
    Simulation simulation(one_body("gravity = [0, 0, 0, 0]", R"(
        shape = { type = 'box' }
        material.young = 16666.666666666668
        position = [0, 0.5, 0, 0]
        pin = [{ min = [-9, 0.99, -9, -9], max = [9, 9, 9, 9], velocity = [0, -1, 0, 0], stop = 60 }])"));
    ASSERT_LT(std::abs(run(simulation, 70).volume), 0.01);
    run(simulation, 20);  // in which its inside starts to buckle out
    first_piece(simulation).pinned.clear();

    const auto energy = [&] { return energies_of(simulation.world.state).total(); };
    for (int step = 0; step < 80; ++step) {
        const double before = energy();
        run(simulation, 1);
        EXPECT_LT(energy(), 1.001 * before) << step;
    }
    const BodyMeasures end = run(simulation, 400);
    EXPECT_NEAR(end.volume, 1.0, 0.01);
    EXPECT_EQ(end.inverted, 0);
}

TEST(Recovery, StableNeoHookeanComesBackFromAnyEvenShrinking) {
    for (const double poisson : {0.0, 0.2, 0.3}) {
        const Energy energy({.model = Model::kStableNeoHookean, .poisson = poisson});
        for (int percent = 1; percent < 100; ++percent)
            ASSERT_LT(energy.at(Vec4::Constant(0.01 * percent)).stresses[0], 0.0)
                << poisson << ' ' << percent;
        const Scene shrunk = one_body(fmt::format("{}damping = 5", kFreeSpace),
                                      fmt::format("{}stretch = [0.3, 0.3, 0.3, 0.3]\nmaterial = {{ "
                                                  "model = 'stable-neo-hookean', poisson = {} }}",
                                                  kSmallBox, poisson));
        EXPECT_NEAR(run(shrunk, 120).volume, 1.0, 0.01) << poisson;
    }
}

TEST(Recovery, AStepThatDivergesIsRolledBackAndCounted) {
    for (const char* solver : {"projective", "reference"}) {
        for (const double speed : {1e30, std::numeric_limits<double>::quiet_NaN()}) {
            Simulation simulation(one_body(fmt::format("solver = '{}'", solver),
                                           fmt::format("{}position = [0, 2, 0, 0]", kSmallBox)));
            const Points before = first_piece(simulation).x();
            first_piece(simulation).v.edit()(0, 7) = speed;
            simulation.step();
            EXPECT_TRUE(first_piece(simulation).x() == before);

            simulation.step();
            EXPECT_EQ(simulation.world.state.recoveries, 1);
            EXPECT_NEAR(first_piece(simulation).v()(1, 7), -9.81 / 60, 1e-5);
        }
    }
}

// Flat in two directions, it has a millionth of its inertia in their plane, which it regains within
// the step in which it bounces. Nothing works on it.
TEST(Recovery, ACrushedBoxThatBouncesGainsNoEnergy) {
    for (const auto& [side, young] : {std::pair(0.1, 2e4), {0.1, 2e5}, {0.3, 2e5}}) {
        Simulation simulation(one_body(
            "",
            fmt::format(
                "shape = {{ type = 'box', size = [{0}, {0}, {0}, {0}], cells = [1, 1, 1, 1] }}\n"
                "velocity = [8, -8, 0, 0]\nrestitution = 0.5\nmaterial.young = {1}",
                side, young)));
        Points& x = first_piece(simulation).x.edit();
        x.topRows<2>() *= 1e-3;
        x.row(1).array() += 1e-3 * side;
        const double start = energies_of(simulation.world.state).total();
        for (int step = 0; step < 10; ++step) {
            simulation.step();
            ASSERT_LT(energies_of(simulation.world.state).total(), start) << side << " " << young;
        }
    }
}

}  // namespace
}  // namespace choron::test
