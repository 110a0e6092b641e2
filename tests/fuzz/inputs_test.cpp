// The fuzzer's inputs: good examples to start from, and bad ones on which it once found a fault.

#include <gmock/gmock.h>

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

INSTANTIATE_TEST_SUITE_P(All, FuzzInputs, testing::ValuesIn(parsers().begin(), parsers().end()),
                         [](const auto& parser) { return std::string(parser.param.name); });

}  // namespace
}  // namespace choron::test
