#include "dynamics/elasticity/bending.h"
#include "dynamics/piece_system.h"
#include "scene/report.h"
#include "support/cuts.h"

namespace choron::test {
namespace {

constexpr std::string_view kSheet =
    "shape = { type = 'sheet', size = [2, 1, 0.5], cells = [8, 4, 2] }\n";

TEST(Sheet, ReportsItsThreeDimensionalMeasureAndSlicesToACloth) {
    World world(one_body("", fmt::format("{}stretch = [1.5, 1, 1, 1]", kSheet)).start);
    const Report report = make_report(
        world, {}, slice(take_snapshot(world.state), Hyperplane{Vec4::UnitW(), 0.1}.frame()));
    const BodyMeasures& sheet = report.bodies.front().measures;
    EXPECT_EQ(sheet.elements, 6 * 8 * 4 * 2);
    EXPECT_EQ(sheet.vertices, 9 * 5 * 3);
    EXPECT_NEAR(sheet.rest_volume, 1.0, 1e-12);
    EXPECT_NEAR(sheet.volume, 1.5, 1e-12);
    EXPECT_NEAR(sheet.mass, 1000.0, 1e-9);
    EXPECT_NEAR(sheet.elastic_energy, Material().mu() * 0.25, 1e-6);
    EXPECT_NEAR(report.slice.area, 3.0, 1e-12);
    EXPECT_EQ(report.slice.volume, 0.0);
    EXPECT_FALSE(report.slice.closed);
}

// Seven of the eight cells' worth of folds lie inside the sheet.
TEST(Sheet, RolledUpItHasTheBendingEnergyOfItsCurvature) {
    Body body = one_body("", fmt::format("{}material.bending = 3", kSheet)).start.bodies.front();
    Piece& piece = body.pieces.front();
    const double k = 0.2;
    for (auto x : piece.x.edit().colwise())
        x.head<2>() = Eigen::Vector2d(std::sin(k * x[0]), std::cos(k * x[0])) / k;
    EXPECT_NEAR(bending_energy(*piece.solid, body.materials, piece.x()) / (1.5 * k * k * 7.0 / 8.0),
                1.0, 1e-3);
}

TEST(Sheet, BothSolversGiveTheGradientOfTheMeasuredEnergyAfterACut) {
    State state = one_body("", fmt::format("{}material.bending = 300", kSheet)).start;
    execute(gash({1, 0, 0.3, 0.2}, {0.1, 0, 0.5, 0}, 0.6), state);
    Body& body = state.bodies.front();
    Piece& piece = body.pieces.front();
    Random random;
    const Points x =
        random.rotation().lazyProduct(piece.x()) + 0.03 * random.points(piece.x().cols());
    const Points direction = random.points(x.cols());
    const auto energy_at = [&](double t) {
        piece.x = x + t * direction;
        return measure(body).elastic_energy;
    };
    for (const Solver solver : {Solver::kReference, Solver::kProjective}) {
        state.settings.solver = solver;
        Points gradient;
        PieceSystem system({piece, body.materials, state.settings});
        const double stiffening = system.inputs().stiffening;
        EXPECT_NEAR(system.elastic_energy(x, gradient) / stiffening / energy_at(0.0), 1.0, 1e-5);
        EXPECT_NEAR(
            dot(gradient, direction) / stiffening / ((energy_at(1e-6) - energy_at(-1e-6)) / 2e-6),
            1.0, 1e-4);
    }
}

// A cantilever of length L under its own weight q sags by q L^4 / (8 bending). Two rows of pins
// clamp it half a cell further in, which adds 2 h / L. Hinges also let a grid twist its way to a
// somewhat lower energy, so it can only be softer than that.
TEST(Sheet, AStiffStripSagsAboutAsBeamTheorySays) {
    Simulation simulation(
        one_body("floor = false\ndamping = 20\niterations = 40",
                 "shape = { type = 'sheet', size = [1.05, 0.2, 0.2], cells = [21, 4, 4] }\n"
                 "material = { young = 1e7, bending = 5e4 }\npin = [{ min = [-9, -9, -9, -9], max "
                 "= [-0.47, 9, 9, 9] }]"));
    const double sag = 1.1 * 1000.0 * 9.81 / (8.0 * 5e4);
    EXPECT_THAT(-run(simulation, 200).bounds.min.y() / sag,
                AllOf(::testing::Gt(1.0), ::testing::Lt(1.15)));
}

TEST(Sheet, IsCutIntoExactPiecesThatStayStill) {
    Simulation simulation(one_body(kFreeSpace, kSheet));
    execute(cut_along({1, 0.7, 0.2, 0.3}, 0.3), simulation.world.state);
    const BodyMeasures cut = run(simulation, 20);
    expect_valid(simulation.world.state.bodies.front());
    EXPECT_THAT(cut.piece_volumes, ::testing::Pointwise(::testing::DoubleNear(1e-6), {0.65, 0.35}));
    EXPECT_LT(cut.max_speed, 1e-4);
}

TEST(Sheet, ACutInItsOwnHyperplaneDoesNothing) {
    State state = one_body(kFreeSpace, kSheet).start;
    execute(cut_along(Vec4::UnitY(), 0.0), state);
    EXPECT_TRUE(state.history.empty());
}

TEST(Sheet, NeverEndsAStepInTheFloor) {
    Simulation simulation(one_body("iterations = 3", std::string(kSheet) + R"(
        position = [0, 0.6, 0, 0]
        rotation = [{ plane = 'xy', degrees = 25 }])"));
    double lowest = 1.0;
    for (int step = 0; step < 90; ++step)
        lowest = std::min(lowest, run(simulation, 1).bounds.min.y());
    EXPECT_NEAR(lowest, 0.0, 1e-12);
}

TEST(Sheet, CanBeLiftedFromTheFloorByAPinch) {
    Simulation simulation(one_body("damping = 5", kSheet));
    State& state = simulation.world.state;
    execute(BeginGrab{0, 0, {0.9, 0, 0, 0}}, state);
    execute(MoveGrab{0, {0, 3, 0, 0}, 60}, state);
    EXPECT_GT(run(simulation, 120).bounds.min.y(), 0.3);
    EXPECT_LT((state.grabs.at(0).weights.at(first_piece(simulation).x()) - Vec4(0, 3, 0, 0)).norm(),
              0.02);
}

}  // namespace
}  // namespace choron::test
