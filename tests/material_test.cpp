#include <Eigen/Eigenvalues>
#include <set>

#include "materials/hessian.h"
#include "materials/uniaxial.h"
#include "scene/save.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

/// The keys of a material table: each model as it comes, and then with other parameters.
std::vector<std::string> all_models() {
    std::vector<std::string> keys{
        "model = 'seth-hill', exponent = 2.5",
        "model = 'hill', strain = 'sinh'",
        "model = 'hill', strain = 'balanced-square'",
        "model = 'sts', stiffening = 7",
        "model = 'ogden', terms = [{ exponent = 1.3, weight = 4 }, { exponent = -2 }]",
        "model = 'mooney-rivlin', pair_share = 0.9",
        "model = 'spline', f = [[0.5, -3], [0.9, 1], [2, 9]], g = [[0, 1], [1, 0.1], [3, 0]]"};
    for (const std::string_view name : kModelNames)
        keys.push_back(fmt::format("model = '{}'", name));
    return keys;
}

Scene cell_of(std::string_view material) {
    return one_body(
        kFreeSpace,
        fmt::format("shape = {{ type = 'box', cells = [1, 1, 1, 1] }}\nmaterial = {{ {} }}",
                    material));
}

Material material_of(std::string_view keys) {
    return cell_of(keys).start.bodies[0].materials[0];
}

class EveryModel : public ::testing::TestWithParam<int> {
protected:
    std::string keys = all_models()[GetParam()];
    Material material = material_of(keys + ", young = 2, poisson = 0.25");
    Energy energy{material};
    Random random;
    ::testing::ScopedTrace trace{__FILE__, __LINE__, keys};
};

INSTANTIATE_TEST_SUITE_P(Materials, EveryModel,
                         ::testing::Range(0, static_cast<int>(all_models().size())));

TEST_P(EveryModel, RestsWhenOnlyTurnedAndHasItsStressForItsDerivative) {
    const Response rest = energy.respond(random.rotation());
    EXPECT_NEAR(rest.energy, 0.0, 1e-14);
    EXPECT_LT(rest.stress.norm(), 1e-13);

    // Mild, with equal stretches, crushed and inverted.
    for (const Vec4& s :
         {Vec4(1.3, 1.1, 0.9, 0.7), Vec4(1.2, 1.2, 0.8, 0.8), Vec4(0.6, 0.6, 0.6, 0.6),
          Vec4(2, 1, 0.1, 0.05), Vec4(1.5, 1, 0.9, -0.5)}) {
        const Mat4 F = random.rotation() * s.asDiagonal() * random.rotation();
        const Response response = energy.respond(F);
        EXPECT_NEAR(response.energy / energy.at(s).energy, 1.0, 1e-12);
        const Mat4 direction = random.points(4);
        for (const double h : {1e-5, 1e-6}) {
            const double rise =
                energy.respond(F + h * direction).energy - energy.respond(F - h * direction).energy;
            EXPECT_NEAR(rise / (2 * h), response.stress.cwiseProduct(direction).sum(),
                        1e-5 * response.stress.norm());
        }
    }
}

TEST_P(EveryModel, HasTheEigenpairsOfItsStressesDerivative) {
    using Mat16 = Eigen::Matrix<double, 16, 16>;
    // At rest, mild, with equal and nearly equal stretches, crushed and inverted.
    for (const Vec4& s : {Vec4(1, 1, 1, 1), Vec4(1.3, 1.1, 0.95, 0.7), Vec4(1.2, 1.2, 0.8, 0.8),
                          Vec4(0.7 + 3e-6, 0.7, 0.7, 0.7 - 1e-9), Vec4(1.9, 1, 0.1, 0.05),
                          Vec4(1.5, 1, 0.9, -0.5)}) {
        const Mat4 F = random.rotation() * s.asDiagonal() * random.rotation();
        Mat16 differences;
        for (int k = 0; k < 16; ++k) {
            const Mat4 nudge = 1e-6 * Mat16::Identity().col(k).reshaped(4, 4);
            const Mat4 rise = energy.respond(F + nudge).stress - energy.respond(F - nudge).stress;
            differences.col(k) = rise.reshaped() / 2e-6;
        }
        const double tolerance = 1e-5 * differences.norm();

        const SignedSvd svd = signed_svd(F);
        Eigen::MatrixXd modes(16, 16);
        Eigen::VectorXd values(16);
        for (int k = 0;
             const auto& [value, mode] : hessian_eigenpairs(svd, energy.tangent_at(svd.s))) {
            modes.col(k) = mode.reshaped();
            values[k++] = value;
        }
        EXPECT_TRUE((modes.transpose() * modes).isIdentity(1e-12));
        EXPECT_LT((differences * modes - modes * values.asDiagonal()).norm(), tolerance) << s;
        std::ranges::sort(values);
        const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> numerical(differences);
        EXPECT_LT((numerical.eigenvalues() - values).norm(), tolerance) << s;
    }
}

TEST_P(EveryModel, IsTheSameAsASplineIfItHasThatForm) {
    const std::optional<Material> spline = as_spline(material);
    const std::set other_forms{Model::kHill, Model::kStableNeoHookean, Model::kMooneyRivlin};
    EXPECT_NE(spline.has_value(), other_forms.contains(material.model));
    if (!spline) return;
    EXPECT_EQ(spline_fault(*spline), std::nullopt);
    const Energy converted(*spline);
    for (int i = 0; i < 200; ++i) {
        const Vec4 s = ((i % 2 == 0 ? 0.01 : 0.65) * random.points(1)).array().exp();
        const auto [expected, stresses] = energy.at(s);
        EXPECT_NEAR(converted.at(s).energy / expected, 1.0, 0.01) << s;
        EXPECT_LT((converted.at(s).stresses - stresses).norm(), 0.01 * stresses.norm()) << s;
    }
}

// Under a pull along x alone, the strain there is stress / young, and the others -poisson times
// that.
TEST_P(EveryModel, HasTheYoungAndPoissonThatWereAskedFor) {
    Mat4 stiffness;
    for (int i = 0; i < 4; ++i)
        stiffness.col(i) = energy.at(Vec4::Ones() + 1e-6 * Vec4::Unit(i)).stresses / 1e-6;
    const Vec4 strain = stiffness.inverse().col(0);
    const bool is_arap = material.model == Model::kArap;
    EXPECT_NEAR(1.0 / strain[0], 2.0, 1e-4);
    for (int i = 1; i < 4; ++i) EXPECT_NEAR(-strain[i] / strain[0], is_arap ? 0.0 : 0.25, 1e-4);

    const Uniaxial bar = pull(energy, 1.0001);
    EXPECT_NEAR(bar.stress * strain[0], 1e-4, 1e-7);
    EXPECT_NEAR(bar.width - 1.0, 1e-4 * strain[1] / strain[0], 1e-7);
}

TEST_P(EveryModel, HangsToTheBarsClosedForm) {
    const BodyMeasures bar = run(
        one_body(
            "floor = false",
            fmt::format(
                "shape = {{ type = 'box', size = [0.25, 1, 0.25, 0.25], cells = [1, 8, 1, 1] }}\n"
                "material = {{ {}, young = 1e6, poisson = 0 }}\n"
                "pin = [{{ min = [-9, 0.49, -9, -9], max = [9, 9, 9, 9] }}]",
                keys)),
        90);
    EXPECT_NEAR(-bar.centre.y() / (1000 * 9.81 / (3 * 1e6)), 1.0, 0.03);
}

TEST_P(EveryModel, ComesBackFromInsideOutUnlessItIsStvk) {
    const Scene scene =
        one_body(kFreeSpace,
                 fmt::format("{}stretch = [1, 1, 1, -0.5]\nmaterial = {{ {} }}", kSmallBox, keys));
    EXPECT_NEAR(run(scene, 300).volume, material.model == Model::kStvk ? -1.0 : 1.0, 0.01);
}

TEST_P(EveryModel, IsKeptByRecordingsAndSavedScenes) {
    const Scratch scratch;
    const Scene scene = cell_of(keys);
    record(scene, 1, scratch / "a.chrec");
    save_as_scene(scratch / "a.toml", scene.start, {});
    const Material original = scene.start.bodies[0].materials[0];
    EXPECT_EQ(FrameSource::of(open_recording(scratch / "a.chrec").recording)
                  ->recorded(1)
                  .state.bodies[0]
                  .materials[0],
              original);
    const std::string text = read_file(scratch / "a.toml");
    const std::size_t start = text.find("material = { ") + 13;
    EXPECT_EQ(material_of(text.substr(start, text.find(" }\n", start) - start)), original);
}

TEST(Materials, AStretchHasTheEnergyOfEachFormula) {
    const double mu = 1.0;  // and so is lambda, at these moduli
    const double log2 = std::numbers::ln2;
    const double neo_hookean = 1.5 - log2 + log2 * log2 / 2.0;
    const std::vector<std::pair<std::string, double>> cases{
        {"'arap'", 1.2 * mu},
        {"'corotational'", 1.5},
        {"'stvk'", 1.5 * 2.25},
        {"'hencky'", 1.5 * log2 * log2},
        {"'seth-hill', exponent = 3", 1.5 * 49.0 / 9.0},
        {"'hill'", 1.5 * 0.5625},
        {"'hill', strain = 'sinh'", 1.5 * std::pow(std::sinh(1.0), 2)},
        {"'neo-hookean'", neo_hookean},
        {"'neo-hookean-ogden'", 2.0 - log2},
        {"'sts', stiffening = 2", neo_hookean + 81.0 / 4.0},
        {"'ogden', terms = { exponent = 2 }", neo_hookean},
        {"'stable-neo-hookean'", 0.625 * (3.0 - std::log(1.6)) - 1.0 + 0.95},
        {"'mooney-rivlin', pair_share = 0.5",
         (7.0 / std::numbers::sqrt2 - 4.0) / 4.0 + 1.5 / 8.0 + 0.75}};
    for (const auto& [model, expected] : cases) {
        const Energy energy(material_of("young = 2.4, poisson = 0.2, model = " + model));
        EXPECT_NEAR(energy.at({1, 2, 1, 1}).energy, expected, 1e-12) << model;
    }
}

// The numbers are those of the equations in the supplement to Shi, Wu and Kim (2025).
TEST(Materials, TheSourcesEigenvaluesAndTraceIdentityHold) {
    const Vec4 s(1.7, 1.2, 0.8, -0.3);
    Random random;
    const Mat4 F = random.rotation() * s.asDiagonal() * random.rotation();
    const SignedSvd svd = signed_svd(F);

    PrincipalTangent volume{{s.prod(), s.prod() * s.cwiseInverse()}, Mat4::Zero()};
    volume.stiffness = volume.stresses * s.cwiseInverse().transpose();
    volume.stiffness.diagonal().setZero();
    const auto of_I3 = hessian_eigenpairs(svd, volume);
    const auto of_arap = hessian_eigenpairs(svd, Energy({.young = 6, .poisson = 0}).tangent_at(s));
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        const auto [k, l] = kPlaneAxes[5 - plane];
        EXPECT_NEAR(of_I3[plane].value, s[k] * s[l], 1e-12);  // (1) and (2)
        EXPECT_NEAR(of_I3[6 + plane].value, -s[k] * s[l], 1e-12);
        EXPECT_NEAR(of_arap[plane].value, 6.0 * (1.0 - 2.0 / (s[i] + s[j])), 1e-12);  // (14)
    }
    for (int k = 6; k < 16; ++k) EXPECT_NEAR(of_arap[k].value, 6.0, 1e-12);

    // (16) gives the sum of the fourth powers, and with it StVK's energy.
    const double I1 = svd.s.sum();
    const double I2 = F.squaredNorm();
    const double fourth = std::pow(I1, 4) / 6.0 - 4.0 * F.determinant() + I2 * I2 / 2.0 -
                          I1 * I1 * I2 + 4.0 / 3.0 * I1 * svd.s.array().cube().sum();
    EXPECT_NEAR(fourth, (F.transpose() * F).squaredNorm(), 1e-12);
    const Energy stvk({.model = Model::kStvk, .young = 2.4, .poisson = 0.2});  // mu = lambda = 1
    EXPECT_NEAR(stvk.respond(F).energy, (fourth - 2.0 * I2 + 4.0) / 4.0 + square(I2 - 4.0) / 8.0,
                1e-12);
}

// Through (0, 0), (1, 1) and (2, 0) it is 1.5 x - 0.5 x^3 up to 1, and then the mirror image.
TEST(Materials, ASplineIsTheNaturalCubicAndRunsOnStraight) {
    const Spline spline({{0, 0}, {1, 1}, {2, 0}});
    for (const double side : {-1.0, 1.0}) {
        EXPECT_NEAR(spline(1.0 + side * 0.5), 0.6875, 1e-15);
        EXPECT_NEAR(spline(1.0 + side * 3.0), -3.0, 1e-15);
        EXPECT_NEAR(spline.slope(1.0 + side * 0.5), -side * 1.125, 1e-15);
        EXPECT_NEAR(spline.integral(Dual<double, 1>{1.0 + side * 3.0, {1.0}}).value,
                    side * (0.625 - 3.0), 1e-14);
    }
}

TEST(Materials, ABodyThatBulgesCanBeDraggedCutAndTorn) {
    Simulation simulation(one_body(std::string(kFreeSpace) + "damping = 3", R"(
        shape = { type = 'box', size = [1.2, 0.4, 0.4, 0.4], cells = [8, 2, 2, 2] }
        material = { model = 'neo-hookean', poisson = 0.3, tear_stretch = 1.6 }
        pin = [{ min = [-9, -9, -9, -9], max = [-0.59, 9, 9, 9] },
               { min = [0.59, -9, -9, -9], max = [9, 9, 9, 9], velocity = [0.5, 0, 0, 0], start = 40 }]
        [[event]]
        grab = { from = [0, 0.2, 0, 0], to = [0, 0.3, 0, 0], steps = 10 }
        [[event]]
        step = 20
        cut = { normal = [1, 0, 0, 0], centre = [0.05, 0.3, 0, 0], radius = 0.25 })"));
    EXPECT_EQ(run(simulation, 40).piece_volumes.size(), 1);
    EXPECT_GT(simulation.world.factor_log().updates, 0);
    const BodyMeasures torn = run(simulation, 150);
    EXPECT_GE(torn.piece_volumes.size(), 2);
    EXPECT_NEAR(torn.volume / torn.rest_volume, 1.0, 0.03);
}

TEST(Materials, MistakesAreNamed) {
    EXPECT_THAT(error_of([] { material_of("model = 'stvk', exponent = 2"); }),
                HasSubstr("belongs to the model \"seth-hill\""));
    EXPECT_THAT(error_of([] { material_of("model = 'ogden', terms = []"); }),
                HasSubstr("1 to 6 terms"));
    EXPECT_THAT(error_of([] { material_of("model = 'ogden', terms = { exponent = 0 }"); }),
                HasSubstr("away from zero"));
    for (const auto& [keys, cause] : std::map<std::string, std::string>{
             {"f = [[1, 0]]", "2 to 200 points"},
             {"f = [[1, 0], [0.5, 1]]", "0.5 follows 1"},
             {"f = [[1, 0], [2, -1]]", "f must rise"},
             {"h = [[1, 0], [2, 0]]", "h must rise"},
             {"f = [[1, 0], [2, 1]], g = [[0, 1], [2, 1]], young = 1, poisson = 0.34",
              "a 4D solid narrows"},
             {"f = [[1, 0], [2, 3]], g = [[0, 1], [2, 1]], poisson = 0.1", "poisson of 0.200"}}) {
        const std::string table = "model = 'spline', " + keys;
        EXPECT_THAT(error_of([&] { material_of(table); }), HasSubstr(cause));
    }
    EXPECT_THAT(error_of([] { one_body("", "shape.type = 'sheet'\nmaterial.model = 'stvk'"); }),
                HasSubstr("for a sheet"));
}

}  // namespace
}  // namespace choron::test
