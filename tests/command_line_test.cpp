#include <sstream>

#include "base/files.h"
#include "geometry/triangle_mesh.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

class CommandLine : public ::testing::Test {
protected:
    CommandLine() {
        scratch.write("box.toml",
                      "[[body]]\nname = 'a {} %s \"box\"'\nposition = [0, 2, 0, 0]\n"
                      "shape = { type = 'box', cells = [1, 1, 1, 1] }");
    }

    Scratch scratch;
};

TEST_F(CommandLine, InfoReportsEveryKeyAtStepZero) {
    const Outcome outcome = scratch.choron("info box.toml --json");
    ASSERT_EQ(outcome.status, 0);
    const nlohmann::json report = outcome.json().flatten();
    const std::vector<std::pair<std::string, double>> expected{
        {"/steps", 0},
        {"/time", 0},
        {"/recoveries", 0},
        {"/max_penetration", 0},
        {"/step_ms/median", 0},
        {"/step_ms/p99", 0},
        {"/step_ms/max", 0},
        {"/solver/factorisations", 1},
        {"/solver/updates", 0},
        {"/solver/residual", 0},
        {"/slice/volume", 1},
        {"/slice/area", 6},
        {"/bodies/0/vertices", 16},
        {"/bodies/0/elements", 24},
        {"/bodies/0/pieces", 1},
        {"/bodies/0/piece_volumes/0", 1},
        {"/bodies/0/rest_volume", 1},
        {"/bodies/0/volume", 1},
        {"/bodies/0/boundary_volume", 8},
        {"/bodies/0/mass", 1000},
        {"/bodies/0/centre/1", 2},
        {"/bodies/0/momentum/3", 0},
        {"/bodies/0/angular_momentum/5", 0},
        {"/bodies/0/min/1", 1.5},
        {"/bodies/0/max/3", 0.5},
        {"/bodies/0/max_speed", 0},
        {"/bodies/0/kinetic_energy", 0},
        {"/bodies/0/elastic_energy", 0},
        {"/bodies/0/inverted", 0},
    };
    for (const auto& [key, value] : expected) EXPECT_NEAR(report.at(key), value, 1e-6) << key;
    EXPECT_EQ(report.at("/bodies/0/name"), "a {} %s \"box\"");
    EXPECT_EQ(report.at("/slice/closed"), true);
    EXPECT_GE(report.at("/slice/triangles"), 12);
}

TEST_F(CommandLine, RunTakes600StepsUnlessToldOtherwise) {
    const nlohmann::json report = scratch.choron("run box.toml --json").json();
    EXPECT_EQ(report["steps"], 600);
    EXPECT_NEAR(report["time"], 10.0, 1e-9);
    EXPECT_GT(report["step_ms"]["median"], 0.0);
    EXPECT_EQ(scratch.choron("run --steps 600 --threads 4 --json box.toml").json()["state_hash"],
              report["state_hash"]);
    EXPECT_NE(scratch.choron("run box.toml --steps 3 --json").json()["state_hash"],
              report["state_hash"]);
    EXPECT_THAT(scratch.choron("run box.toml --steps 3").out, HasSubstr("a {} %s \"box\""));
}

TEST_F(CommandLine, RunReportsStepsThatWereRolledBack) {
    scratch.write("wild.toml", fmt::format("[[body]]\n{}velocity = [1e60, 0, 0, 0]", kSmallBox));
    const Outcome outcome = scratch.choron("run wild.toml --steps 3 --json");
    EXPECT_EQ(outcome.json()["recoveries"], 1);
    EXPECT_THAT(outcome.err, HasSubstr("1 of 3 steps diverged"));
}

TEST_F(CommandLine, SliceNormalisesItsNormalAndSavesAClosedObj) {
    const Outcome outcome =
        scratch.choron("slice box.toml --cpu --normal -3,-3,-3,-3 --offset -1 -o cut.obj --json");
    EXPECT_NEAR(outcome.json()["slice"]["volume"], 4.0 / 3.0, 1e-12);

    TriangleMesh mesh;
    std::istringstream obj(read_file(scratch / "cut.obj"));
    for (std::string word; obj >> word;) {
        if (word == "v") {
            for (double& x : mesh.vertices.emplace_back()) obj >> x;
        } else if (word == "f") {
            for (int& corner : mesh.triangles.emplace_back()) {
                obj >> corner;
                --corner;
            }
        }
    }
    EXPECT_TRUE(is_closed(mesh));
    EXPECT_NEAR(volume(mesh), 4.0 / 3.0, 1e-12);
}

TEST_F(CommandLine, APrintedSceneRunsAsTheBuiltInOneDoes) {
    EXPECT_THAT(scratch.choron("scenes").out, HasSubstr("\njelly "));
    scratch.write("mine.toml", scratch.choron("scenes jelly").out);
    EXPECT_EQ(scratch.choron("run mine.toml --steps 2 --json").json()["state_hash"],
              scratch.choron("run JELLY --steps 2 --json").json()["state_hash"]);
}

TEST_F(CommandLine, PathsInASceneAreRelativeToIt) {
    scratch.write("deep/shape.OFF", read_file(project_file("tests/fixtures/16-cell.off")));
    scratch.write("deep/scene.toml", "[[body]]\nshape = { type = 'file', path = 'shape.OFF' }");
    for (const char* command : {"info deep/scene.toml --json", "info deep/shape.OFF --json"}) {
        EXPECT_NEAR(scratch.choron(command).json()["bodies"][0]["rest_volume"], 2.0 / 3.0, 1e-12);
    }
}

TEST_F(CommandLine, BadInputExitsWith1AndSaysWhere) {
    scratch.write("bad.toml", "[[body]]\nshap = 1");
    scratch.write("mesh.fbx", "v 0 0 0");
    const std::vector<std::pair<const char*, const char*>> cases{
        {"run bad.toml --json", "bad.toml:2: unknown key"},
        {"bad.toml", "bad.toml:2: unknown key"},
        {"info mesh.fbx", "mesh.fbx: this is not an FBX file"},
        {"info absent.off", "absent.off: cannot read the file: No such file"},
        {"info ./", "./: cannot read the file: Is a directory"},
        {"run jely",
         R"(jely: no such file, and unknown built-in scene "jely"; did you mean "jelly"?)"},
        {"slice box.toml -o absent/a.obj", "absent/a.obj: cannot write the file"},
    };
    for (const auto& [command, message] : cases) {
        const Outcome outcome = scratch.choron(command);
        EXPECT_EQ(outcome.status, 1) << command;
        EXPECT_THAT(outcome.err, StartsWith(message));
        EXPECT_EQ(outcome.out, "");
    }
}

TEST_F(CommandLine, WrongUsageExitsWith2) {
    for (const char* command :
         {"run", "run jelly --stepz 3", "run jelly --steps -1", "run jelly --threads 0",
          "rnu jelly", "slice jelly --normal 0,0,0,0", "slice jelly --normal 1,2,3",
          "slice jelly --offset nan", "slice jelly --cpu --gpu", "render jelly",
          "render jelly -o a.jpg", "render jelly -o a.png --size 0x9",
          "render jelly -o a.png --size big", "bench nothing"}) {
        const Outcome outcome = scratch.choron(command);
        EXPECT_EQ(outcome.status, 2) << command;
        EXPECT_NE(outcome.err, "") << command;
    }
    EXPECT_EQ(scratch.choron("--help").status, 0);
}

}  // namespace
}  // namespace choron::test
