#include "base/files.h"
#include "base/simd.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

/// Runs the doctor of a copy of the program in whose shaders some words are replaced by as many
/// others, and returns the checks that fail.
std::vector<std::string> failures_with(
    std::initializer_list<std::pair<std::string_view, std::string_view>> mistakes) {
    const Scratch scratch;
    scratch.shell("cp \"$CHORON\" right");
    std::string program = read_file(scratch / "right");
    for (const auto& [right, wrong] : mistakes)
        program.replace(program.find(right), wrong.size(), wrong);
    scratch.write("wrong", program);

    const Outcome outcome = scratch.shell("chmod +x wrong && ./wrong doctor --json");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("the GPU disagrees"));
    const nlohmann::json report = outcome.json();
    EXPECT_EQ(report["ok"], false);
    std::vector<std::string> names;
    for (const auto& check : report["checks"]) {
        if (check["agrees"] == false) names.push_back(check["name"]);
    }
    return names;
}

TEST(Doctor, NamesWhatThereIsAndFindsThatEveryPathAgrees) {
    const Outcome outcome = Scratch().choron("doctor --json");
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    const nlohmann::json report = outcome.json();
    EXPECT_EQ(report["instruction_set"], simd_target());
    EXPECT_THAT(report["blas"].get<std::string>(), HasSubstr("blas"));
    EXPECT_THAT(report["ffmpeg"].get<std::string>(), StartsWith("ffmpeg version "));
    EXPECT_THAT(report["opengl_driver"].get<std::string>(), HasSubstr(", 4."));
    EXPECT_EQ(report["checks"].size(), 7);
    EXPECT_GT(report["scale/gpu"]["ms"].get<double>(), 0.0);
    EXPECT_EQ(report["ok"], true);
}

TEST(Doctor, FindsASliceThatIsAThousandthOff) {
    EXPECT_THAT(failures_with({{"p.w += centre_w;\n    ", "p.w += centre_w+1e-3;"}}),
                testing::Contains("slice"));
}

TEST(Doctor, FindsWrongNormalsShadowsAndGhosts) {
    EXPECT_THAT(
        failures_with({{"-dot(a.xzw,", "+dot(a.xzw,"},
                       {"0.0) * sunshine(position, normal);", "0.0);                             "},
                       {"opacity * (0.45", "0.00000 * (0.45"}}),
        ElementsAre("normals", "picture/fast", "picture/fine", "ghosts", "projection"));
}

TEST(Doctor, FindsASolverWhoseElementsAreTooSoft) {
    EXPECT_THAT(failures_with({{"bodies[b].weight_scale * element.mu",
                                "bodies[b].weight_scale*element.mu/4"}}),
                ElementsAre("solver"));
}

TEST(Doctor, GoesOnPastAShaderThatTheDriverRefuses) {
    EXPECT_THAT(failures_with({{"layout(vertices", "layout(nonsense"}}),
                ElementsAre("picture/fine"));
}

TEST(Doctor, StillReportsWithNoOpenGlAndNoFfmpeg) {
    const Outcome outcome =
        Scratch().choron("doctor", "PATH=/nowhere __EGL_VENDOR_LIBRARY_FILENAMES=none");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out,
                AllOf(HasSubstr(simd_target()), testing::ContainsRegex("ffmpeg +not found")));
    EXPECT_THAT(outcome.err, HasSubstr("OpenGL 4.3 is not available"));
}

}  // namespace
}  // namespace choron::test
