#include "editing/modes.h"

#include <Eigen/Eigenvalues>
#include <numbers>

#include "support/editing.h"
#include "support/program.h"

namespace choron::test {
namespace {

Modes modes_of(const Body& body, int count) {
    return Modes::of(body, body.pieces.front(), count);
}

Body free_body(std::string_view text) {
    return one_body(kFreeSpace, text).start.bodies.front();
}

TEST(Modes, AFreeBodyHasExactlyTenZeroModesAndAllAreOrthonormalInMass) {
    for (const std::string_view shape :
         {kSmallBox, std::string_view("shape = { type = 'sheet', cells = [4, 4, 4] }"),
          std::string_view("shape = { type = 'tiger', elements = 1500 }")}) {
        const Body body = free_body(shape);
        const Modes modes = modes_of(body, 40);
        const Eigen::MatrixXd gram =
            modes.shapes.transpose() * row_masses(body).asDiagonal() * modes.shapes;
        EXPECT_LT((gram - Eigen::MatrixXd::Identity(40, 40)).cwiseAbs().maxCoeff(), 1e-8) << shape;
        EXPECT_LT(modes.eigenvalues.head(10).maxCoeff(), 1e-8 * modes.eigenvalues[10]) << shape;
        EXPECT_GT(modes.eigenvalues[10], 1e-3) << shape;
    }
}

// The tesseract's symmetry repeats eigenvalues eight times, and plain Lanczos would miss some.
TEST(Modes, TheyAreTheLowestOfTheEnergysOwnHessianWithEveryRepeat) {
    for (const std::string_view more :
         {"material.model = 'stvk'", "pin = [{ min = [-1, -1, -1, -1], max = [1, -0.49, 1, 1] }]",
          "pin = [{ min = [-1, -1, -1, -1], max = [-0.4, -0.4, -0.4, -0.4] }]"}) {
        const Body body =
            free_body(fmt::format("shape = {{ type = 'box', cells = [2, 2, 2, 2] }}\n{}", more));
        const std::vector<int> rows = free_rows(body);
        const Eigen::VectorXd scale = row_masses(body)(rows).cwiseSqrt().cwiseInverse();
        const Eigen::MatrixXd A =
            scale.asDiagonal() * stiffness_by_differences(body)(rows, rows) * scale.asDiagonal();
        const Eigen::VectorXd expected =
            Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(A, Eigen::EigenvaluesOnly).eigenvalues();
        for (const int count : {13, 25, 200}) {
            const Eigen::VectorXd found = modes_of(body, count).eigenvalues;
            EXPECT_LT((found - expected.head(count)).cwiseAbs().maxCoeff(),
                      1e-6 * expected[count - 1])
                << more << count;
        }
    }
}

TEST(Modes, AFreeBarRingsAtTheSpeedOfSoundOverTwiceItsLength) {
    const Body bar = free_body(
        "shape = { type = 'box', size = [4, 0.5, 0.5, 0.5], cells = [24, 2, 2, 2] }\n"
        "material = { young = 1e6, density = 400, poisson = 0 }");
    const Modes modes = modes_of(bar, 30);
    const Points& rest = bar.pieces.front().solid->mesh.vertices;
    Points wave = Points::Zero(4, rest.cols());
    wave.row(0) = (std::numbers::pi / 4.0 * rest.row(0)).array().sin();
    int likest = 0;
    (modes.shapes.transpose() * row_masses(bar).asDiagonal() * wave.reshaped())
        .cwiseAbs()
        .maxCoeff(&likest);
    EXPECT_NEAR(
        std::sqrt(modes.eigenvalues[likest]) / (std::numbers::pi / 4.0 * std::sqrt(1e6 / 400)), 1.0,
        0.02);
}

TEST(Modes, TheCommandListsThemAndNamesWhatItCannotDo) {
    const Scratch scratch;
    scratch.write("a.toml", fmt::format("[[body]]\nshape = {{ type = 'half-space' }}\nname = "
                                        "'ground'\n[[body]]\nname = 'one'\n{}",
                                        kOnePentachoron));
    const std::vector<double> values =
        scratch.choron("modes a.toml --count 100 --json").json()["eigenvalues"];
    ASSERT_EQ(values.size(), 20);
    EXPECT_TRUE(std::ranges::is_sorted(values) && values[9] < 1e-9 && values[10] > 1.0);
    EXPECT_EQ(scratch.choron("modes a.toml --count 3 --json").json()["eigenvalues"].size(), 3);
    EXPECT_THAT(scratch.choron("modes a.toml --body ground").err,
                HasSubstr("a.toml: ground is static"));
    EXPECT_THAT(scratch.choron("modes a.toml --body on").err, HasSubstr("did you mean \"one\""));
    EXPECT_EQ(scratch.choron("modes a.toml --count 0").status, 2);
}

TEST(Modes, ABodyThatIsNamedAfterAFileInLatin1StillGivesJson) {
    const Scratch scratch;
    std::filesystem::copy_file(project_file("tests/fixtures/16-cell.off"), scratch / "caf\xe9.off");
    const Outcome outcome = scratch.choron("modes caf*.off --count 3 --json");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.json()["body"].get<std::string>(), "caf\uFFFD");
}

}  // namespace
}  // namespace choron::test
