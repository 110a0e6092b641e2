#include "analysis/fit.h"
#include "analysis/poke_file.h"
#include "scene/material_file.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

std::vector<PokeCurve> poked(const Scratch& scratch, const std::string& arguments) {
    const Outcome outcome = scratch.choron("material poke -o pokes.csv " + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return parse_pokes(read_file(scratch / "pokes.csv"), "pokes.csv");
}

TEST(Poke, ASmallDentFollowsHertzsLawIn4D) {
    for (const double poisson : {-0.3, 0.0, 0.32}) {
        const Material material{.model = Model::kNeoHookean, .poisson = poisson};
        const double mu = material.mu();
        const double lambda = material.lambda();
        const double hertz =
            square(std::numbers::pi) / 3.0 * 4.0 * mu * (lambda + mu) / (lambda + 2.0 * mu) * 0.5;
        const PokeCurve curve = poke({&material, 1}, {1.0, 1.0}, 0.5, 2e-5, 4)[0];
        ASSERT_EQ(curve.readings.size(), 4);
        for (const auto& [depth, force, bulge] : curve.readings)
            EXPECT_NEAR(force / (hertz * depth * depth), 1.0, 0.01) << poisson << ' ' << depth;
    }
}

// The dent does not feel the shape of a wide sample, so a box will do. Linear elements are too
// stiff, by an error that falls as the cell's square.
TEST(Poke, TheWorldsIndenterApproachesTheRoundSamplesForce) {
    const Material material{.model = Model::kNeoHookean, .poisson = 0.1};
    const double round = poke({&material, 1}, {0.6, 0.2}, 1.0, 0.05, 1)[0].readings.at(0).force;
    const auto force_with = [](int cells) {
        Simulation simulation(one_body(
            kFreeSpace,
            fmt::format(
                "shape = {{ type = 'box', size = [1, 0.2, 1, 1], cells = [{0}, {1}, {0}, {0}] }}\n"
                "material = {{ model = 'neo-hookean', poisson = 0.1, density = 1 }}\n"
                "pin = {{ min = [-9, -9, -9, -9], max = [9, -0.099, 9, 9] }}\n[[event]]\n"
                "poke = {{ from = [0, 0.1, 0, 0], radius = 1, depth = 0.05, steps = 5, wait = 9 }}",
                cells, cells / 4)));
        run(simulation, 12);
        return simulation.world.state.indenter.value_or(Indenter()).force;
    };
    const double coarse = force_with(8) / round - 1.0;
    const double fine = force_with(12) / round - 1.0;
    EXPECT_LT(std::abs(fine), 0.1);
    EXPECT_LT(std::abs(fine), std::abs(coarse));
}

TEST(Poke, TheIndenterGivesAFreeBodyItsImpulseAndThenGoes) {
    Simulation simulation(
        one_body(kFreeSpace, std::string(kSmallBox) +
                                 "[[event]]\npoke = { from = [0, 0, 0, 0.5], direction = "
                                 "[0, 0, 0, -2], radius = 1, depth = 0.3, steps = 20 }"));
    double impulse = 0.0;
    for (int step = 0; step < 40; ++step) {
        run(simulation, 1);
        ASSERT_TRUE(simulation.world.state.indenter);
        impulse += simulation.world.state.indenter.value_or(Indenter()).force / 60;
    }
    EXPECT_GT(impulse, 1000 * 0.9);
    EXPECT_NEAR(-run(simulation, 1).momentum.w() / impulse, 1.0, 1e-6);
    EXPECT_FALSE(simulation.world.state.indenter);
}

class HiddenMaterial : public ::testing::TestWithParam<std::tuple<std::string, double>> {};

INSTANTIATE_TEST_SUITE_P(Fit, HiddenMaterial,
                         ::testing::Values(std::tuple("stable-neo-hookean", 0.3),
                                           std::tuple("ogden", 0.08)));

TEST_P(HiddenMaterial, IsFoundFromNoisyPokes) {
    const auto [model, poisson] = GetParam();
    const Scratch scratch;
    poked(scratch,
          fmt::format("{} --young 73000 --poisson {} --noise 0.01 --radii 0.2,0.5 --points 17",
                      model, poisson));
    const Outcome fit = scratch.choron(
        fmt::format("material fit pokes.csv --model {} -o found.toml --json", model));
    ASSERT_EQ(fit.status, 0) << fit.err;
    const Material found = load_material(scratch / "found.toml");
    EXPECT_NEAR(found.young / 73000, 1.0, 0.03);
    EXPECT_NEAR(found.poisson, poisson, 0.02);
    EXPECT_EQ(fit.json()["young"], found.young);
    EXPECT_NEAR(fit.json()["force_misfit"], 0.01, 0.004);
}

TEST(Fit, ASplinePredictsAnUnseenBall) {
    const Scratch scratch;
    poked(scratch, "flesh --noise 0.01");
    ASSERT_EQ(scratch.choron("material fit pokes.csv -o found.toml").status, 0);
    const auto truth = poked(scratch, "flesh --radii 0.35 --depth 0.09")[0].readings;
    const auto guess = poked(scratch, "found.toml --radii 0.35 --depth 0.09")[0].readings;
    ASSERT_EQ(guess.size(), 12);
    for (std::size_t i = 0; i < guess.size(); ++i)
        EXPECT_NEAR(guess[i].force / truth[i].force, 1.0, 0.05);
}

TEST(Fit, SaysSoIfTheDataIsTooLittleOrFitsNothing) {
    const Scratch scratch;
    const auto complaint = [&](const std::vector<PokeCurve>& curves, std::string_view model) {
        scratch.write("a.csv", poke_csv(curves));
        const Outcome outcome =
            scratch.choron(fmt::format("material fit a.csv -o a.toml --model {}", model));
        EXPECT_EQ(outcome.status, 1);
        EXPECT_FALSE(std::filesystem::exists(scratch / "a.toml"));
        return outcome.err;
    };
    std::vector<PokeCurve> curves = poked(scratch, "--radii 0.1 --depth 0.005 --noise 0.02");
    EXPECT_THAT(complaint(curves, "spline"),
                StartsWith("a.csv: too little data: spline needs readings at 17"));
    for (PokeReading& reading : curves[0].readings) reading.bulge.reset();
    EXPECT_THAT(complaint(curves, "neo-hookean"),
                StartsWith("a.csv: too little data: it leaves young uncertain"));
    for (PokeReading& reading : curves[0].readings) reading.force = 1.0 / reading.depth;
    EXPECT_THAT(complaint(curves, "arap"), StartsWith("a.csv: the fit did not converge"));
}

// Hertz's forces, for a young that no material file can hold.
TEST(Fit, RefusesForcesThatNoMaterialGives) {
    for (const double young : {1e-24, 1e24}) {
        PokeCurve curve{{}, 0.2, {}};
        for (int i = 1; i <= 8; ++i) {
            const double depth = 0.005 * i;
            curve.readings.push_back(
                {depth, square(std::numbers::pi * depth) / 3.0 * young * curve.radius});
        }
        EXPECT_THAT(error_of([&] { fit_material({curve}, Model::kArap, [] {}); }),
                    HasSubstr("no material gives such forces"));
    }
}

TEST(Poke, RefusesWhatCannotBeAndWarnsIfTheSampleGivesWay) {
    const Scratch scratch;
    EXPECT_THAT(scratch.choron("material poke --poisson 0.45").err,
                HasSubstr("a 4D solid narrows"));
    EXPECT_THAT(scratch.choron("material poke --depth 0.3").err, HasSubstr("0.125 m at most"));
    EXPECT_EQ(scratch.choron("material poke --radii 0.1,-1").status, 1);
    EXPECT_EQ(scratch.choron("material fit a.csv --model hook").status, 2);
    EXPECT_THAT(scratch.choron("material poke stvk --radii 0.5 --depth 0.2").err,
                HasSubstr("warning: the sample gives way"));
}

}  // namespace
}  // namespace choron::test
