// Free bodies, and hanging ones, against closed forms.

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "support/scenes.h"

namespace choron::test {
namespace {

class SoftAndStiff : public ::testing::TestWithParam<double> {
protected:
    static std::string box(std::string_view more) {
        return fmt::format("shape = {{ type = 'box' }}\nmaterial.young = {}\n{}", GetParam(), more);
    }
};

INSTANTIATE_TEST_SUITE_P(Young, SoftAndStiff, ::testing::Values(1e4, 1e8));

TEST_P(SoftAndStiff, FallsAsGalileoSaid) {
    const BodyMeasures body = run(one_body("floor = false\ndamping = 5", box("")), 60);
    EXPECT_NEAR(-body.centre.y(), 9.81 / 2, 0.02 * 9.81 / 2);
    EXPECT_NEAR(body.momentum.y(), -9810.0, 1e-6);
}

TEST_P(SoftAndStiff, KeepsItsMomentaWhileItSpinsInTwoPlanes) {
    Simulation simulation(
        one_body(kFreeSpace, box("spin = { xy = 2, zw = 1 }\nvelocity = [1, 0, 0, 2]")));
    const BodyMeasures start = run(simulation, 0);
    for (int second = 0; second < 10; ++second) {
        const BodyMeasures now = run(simulation, 60);
        EXPECT_TRUE(now.angular_momentum.isApprox(start.angular_momentum, 1e-5));
        EXPECT_TRUE(now.momentum.isApprox(start.momentum, 1e-9));
        EXPECT_LT(now.kinetic_energy + now.elastic_energy, 1.001 * start.kinetic_energy);
    }
}

TEST(Motion, AStiffBodyTurnsAtTheRateItWasGiven) {
    // A quarter turn in XW, in a second, takes (x, y, z, w) to (-w, y, z, x). Damping must not slow
    // it.
    Simulation simulation(one_body(
        fmt::format("{}damping = 20", kFreeSpace),
        fmt::format("shape.type = 'box'\nmaterial.young = 1e8\nspin.xw = {}", radians(90))));
    Points expected = first_piece(simulation).x();
    expected.row(0).swap(expected.row(3));
    expected.row(0) *= -1.0;
    run(simulation, 60);
    EXPECT_LT((first_piece(simulation).x() - expected).cwiseAbs().maxCoeff(), 0.002);
}

// The stress at depth s below the free end is density g s, and the mean of its integral is this.
TEST(Motion, AHangingBarSettlesToItsClosedForm) {
    const double sag = 1000 * 9.81 / (3 * 1e6);
    for (const char* solver : {"projective", "reference"}) {
        for (const int across : {1, 2}) {
            const BodyMeasures bar = run(
                one_body(fmt::format("floor = false\nsolver = '{}'", solver),
                         fmt::format("shape = {{ type = 'box', size = [0.25, 1, 0.25, 0.25], cells "
                                     "= [{0}, 8, {0}, {0}] }}\n"
                                     "material = {{ young = 1e6, poisson = 0 }}\n"
                                     "pin = [{{ min = [-9, 0.49, -9, -9], max = [9, 9, 9, 9] }}]",
                                     across)),
                90);
            EXPECT_NEAR(-bar.centre.y(), sag, 0.03 * sag) << solver;
        }
    }
}

// Its lowest mode along its length has the period 2 L / sqrt(young / density).
TEST(Motion, AFreeBarRingsAtItsClosedFormPeriod) {
    Simulation simulation(
        one_body(fmt::format("{}time_step = 0.001", kFreeSpace),
                 "shape = { type = 'box', size = [1, 0.1, 0.1, 0.1], cells = [32, 2, 2, 2] }\n"
                 "material = { young = 1e4, poisson = 0 }"));
    Piece& bar = first_piece(simulation);
    bar.v.edit().row(0) = 0.01 * (std::numbers::pi * bar.x().row(0)).array().sin();
    while (bar.v()(0, 0) < 0.0) simulation.step();
    while (bar.v()(0, 0) > 0.0) simulation.step();
    EXPECT_NEAR(simulation.world.state.time, 0.75 * 2.0 / std::sqrt(10.0), 0.005);
}

TEST(Motion, DampingSlowsDeformationAtItsRate) {
    // With next to no stiffness, nothing else acts on an even expansion.
    Simulation simulation(
        one_body(fmt::format("{}damping = 2", kFreeSpace),
                 fmt::format("{}material = {{ young = 1e-6, mass_damping = 0 }}", kSmallBox)));
    first_piece(simulation).v = first_piece(simulation).x();
    EXPECT_NEAR(run(simulation, 60).max_speed, std::exp(-2.0), 1e-6);
}

TEST(Motion, ARestingPentachoronIsTheSameInAll120Orders) {
    Pentachoron order{0, 1, 2, 3, 4};
    do {
        const BodyMeasures body = run(
            one_body(kFreeSpace, fmt::format("shape.type = 'mesh'\nshape.pentachora = [[{}]]\n"
                                             "shape.vertices = [[0, 0, 0, 0], [1, 0, 0, 0], [0.3, "
                                             "2, 0, 0], [0, 0.1, 3, 0], [0.2, 0, 0.7, 4]]",
                                             fmt::join(order, ", "))),
            10);
        EXPECT_NEAR(body.mass, 1000.0, 1e-9);
        EXPECT_NEAR(body.volume, 1.0, 1e-5);
        EXPECT_LT(body.max_speed, 1e-4);
    } while (std::ranges::next_permutation(order).found);
}

TEST(Motion, ThePiecesOfOneBodyMoveApartAndAreMeasuredTogether) {
    Simulation simulation(one_body(kFreeSpace, R"(
        spin.xy = 1
        shape.type = 'mesh'
        shape.pentachora = [[0, 1, 2, 3, 4], [6, 7, 8, 9, 10]]
        shape.vertices = [[0, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [9, 9, 9, 9],
                          [3, 0, 0, 0], [5, 0, 0, 0], [3, 1, 0, 0], [3, 0, 1, 0], [3, 0, 0, 1]])"));
    const BodyMeasures start = run(simulation, 0);
    EXPECT_THAT(start.piece_volumes,
                ::testing::Pointwise(::testing::DoubleEq(), {2.0 / 24, 1.0 / 24}));
    EXPECT_NEAR(start.centre.x(), (0.2 + 2 * 3.4) / 3, 1e-12);

    const BodyMeasures end = run(simulation, 120);
    EXPECT_GT(end.bounds.size().y(), 6.0);
    EXPECT_TRUE(end.angular_momentum.isApprox(start.angular_momentum, 1e-6));
    EXPECT_LT(end.momentum.norm(), 1e-8);
}

}  // namespace
}  // namespace choron::test
