// The fuzzer's inputs: good examples to start from, and bad ones on which it once found a fault.

#include <gmock/gmock.h>

#include <algorithm>

#include "base/files.h"
#include "fuzz/parsers.h"
#include "support/program.h"

namespace choron::test {
namespace {

class FuzzInputs : public testing::TestWithParam<Parser> {};

TEST_P(FuzzInputs, GoodOnesAreReadAndBadOnesRefusedByName) {
    int count = 0;
    for (const auto& file :
         std::filesystem::directory_iterator(project_file("tests/fuzz/inputs") / GetParam().name)) {
        SCOPED_TRACE(file.path().string());
        const std::string error = feed(GetParam(), read_file(file));
        if (file.path().filename().string().starts_with("bad-")) {
            EXPECT_THAT(error, testing::ContainsRegex(R"(/input\.[a-z0-9]+(:[0-9]+)?: )"));
        } else {
            EXPECT_EQ(error, "");
            ++count;
        }
    }
    EXPECT_GT(count, 0);
}

// These are longer than the fuzzer's inputs get.
TEST(FuzzInputsAtLength, DeepNestingIsRefusedBeforeItOverflowsTheStack) {
    const auto refusal = [](std::string_view name, const std::string& text) {
        return feed(*std::ranges::find(parsers(), name, &Parser::name), text);
    };
    for (const std::string part : {"a.", "1.", "1.1 . ", "',1'."}) {
        std::string key;
        while (key.size() < 600'000) key += part;
        EXPECT_THAT(
            refusal("scene", "\n" + key + "a = 1"),
            testing::EndsWith(":2: this line has over 100 dots that are not decimal points"));
    }
    EXPECT_THAT(refusal("g4tf", R"({"asset": {"dimension": 4}, "meshes": )" +
                                    std::string(300'000, '[') + std::string(300'000, ']') + "}"),
                testing::EndsWith("nested over 100 deep"));

    std::string numbers = "f = [[0.5, -1], [1, 0]";
    for (int i = 2; i < 60; ++i)
        numbers += ", [" + std::to_string(i) + ".5, " + std::to_string(i) + ".25]";
    EXPECT_EQ(
        refusal("material", "model = 'spline' #" + std::string(200, '.') + "\n" + numbers + "]"),
        "");
}

INSTANTIATE_TEST_SUITE_P(All, FuzzInputs, testing::ValuesIn(parsers().begin(), parsers().end()),
                         [](const auto& parser) { return std::string(parser.param.name); });

}  // namespace
}  // namespace choron::test
