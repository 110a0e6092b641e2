// Real public files, if they are there.

#include <cstdlib>
#include <sstream>

#include "base/files.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

struct Sample {
    std::string path;
    std::optional<double> volume;  ///< of the file's own dimension
    std::string refusal;           ///< words of the error, if it must be refused
};

std::vector<Sample> samples_in(const std::string& folder) {
    std::istringstream manifest(read_file(samples_folder() / "MANIFEST.tsv"));
    std::vector<Sample> samples;
    for (std::string line; std::getline(manifest, line);) {
        std::istringstream row(line);
        std::array<std::string, 8> fields;
        for (std::string& field : fields) std::getline(row, field, '\t');
        if (!line.starts_with(folder + "/") || fields[0].ends_with(".ele")) continue;
        Sample& sample = samples.emplace_back(Sample{samples_folder() / fields[0]});
        const std::string& remarks = fields[7];
        if (remarks.find("not a solid") != std::string::npos) sample.refusal = "not a solid";
        if (fields[6] != "-") sample.volume = std::abs(std::stod(fields[6]));
        if (const auto at = remarks.find("wound, volume "); at != std::string::npos)
            sample.volume = std::stod(remarks.substr(at + 14));
    }
    return samples;
}

/// It is dropped, cut through its middle after a second, and drawn.
void expect_to_survive(const std::string& path) {
    const Scratch scratch;
    ASSERT_EQ(scratch.choron("run --steps 60 --save a.toml '" + path + "'").status, 0);
    const nlohmann::json before = scratch.choron("info a.toml --json").json()["bodies"][0];
    scratch.write(
        "a.toml",
        read_file(scratch / "a.toml") +
            fmt::format(
                "[[event]]\ncut = {{ normal = [1, 0.3, 0.2, 0.1], centre = {}, radius = 1e3 }}",
                before["centre"].dump()));
    const nlohmann::json report =
        scratch.choron("run a.toml --steps 240 --save b.toml --json").json();
    const nlohmann::json& after = report["bodies"][0];
    EXPECT_EQ(report["recoveries"], 0);
    EXPECT_GT(after["pieces"], before["pieces"]);
    EXPECT_NEAR(after["volume"].get<double>() / before["rest_volume"].get<double>(), 1.0, 0.1);
    EXPECT_EQ(scratch.choron("render b.toml --size 160x90 -o b.png").status, 0);
}

class Samples : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(samples_folder()))
            GTEST_SKIP() << "there is no folder of samples";
    }
};

TEST_P(Samples, HaveTheirManifestsVolumeOrAreRefusedWithTheReason) {
    const std::vector<Sample> samples = samples_in(GetParam());
    EXPECT_FALSE(samples.empty());
    for (const Sample& sample : samples) {
        SCOPED_TRACE(sample.path);
        const Outcome outcome = Scratch().choron("info --json --extrude 1 '" + sample.path + "'");
        if (!sample.refusal.empty()) {
            EXPECT_THAT(outcome.err, HasSubstr(sample.refusal));
            continue;
        }
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        if (sample.volume) {
            EXPECT_NEAR(outcome.json()["bodies"][0]["rest_volume"].get<double>() / *sample.volume,
                        1.0, 1e-6);
        } else {
            EXPECT_THAT(outcome.err,
                        AnyOf(HasSubstr("the surface is open"), HasSubstr("intersects itself")));
        }
    }
}

TEST_P(Samples, SurviveAFallAndACut) {
    const bool is_quick = GetParam() == "g4mf" || GetParam() == "medit";
    if (!is_quick && std::getenv("CHORON_ALL_SAMPLES") == nullptr)
        GTEST_SKIP() << "these take minutes; set CHORON_ALL_SAMPLES to run them";
    for (const Sample& sample : samples_in(GetParam())) {
        SCOPED_TRACE(sample.path);
        if (sample.refusal.empty()) expect_to_survive(sample.path);
    }
}

INSTANTIATE_TEST_SUITE_P(Public, Samples,
                         testing::Values("4off", "g4mf", "tetgen", "gmsh", "medit", "veg", "vtk",
                                         "obj", "stl", "ply", "off"),
                         [](const auto& folder) { return folder.param; });

}  // namespace
}  // namespace choron::test
