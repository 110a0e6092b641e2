// `cmake --install`, and other projects that use the result.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <sstream>

#include "base/files.h"
#include "support/program.h"

namespace choron::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Installed : public testing::Test {
protected:
    /// It is moved afterwards, so that nothing can lean on where it was put.
    Installed() { output_of(R"("$CMAKE" --install "$BUILD" --prefix first && mv first usr)"); }

    std::string output_of(std::string_view commands) const {
        const Outcome outcome = scratch.shell(
            fmt::format("export CMAKE='{}' BUILD='{}' SOURCE='{}' CXX='{}'; {}", CHORON_CMAKE,
                        CHORON_BUILD, project_file("").string(), CHORON_COMPILER, commands));
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        return outcome.out;
    }

    Scratch scratch;
};

TEST_F(Installed, TheProgramRunsAndItsManPageHasEveryCommand) {
    EXPECT_THAT(output_of("usr/bin/choron run jelly --steps 1"), HasSubstr("state hash"));
    const std::string page = read_file(scratch / "usr/share/man/man1/choron.1");
    std::istringstream commands(
        output_of(R"(usr/bin/choron --help | sed -n '/^subcommands/I,$s/^  \([a-z]\+\) .*/\1/p')"));
    int count = 0;
    for (std::string command; commands >> command; ++count)
        EXPECT_THAT(page, HasSubstr("\"choron " + command));
    EXPECT_GE(count, 11);
}

TEST_F(Installed, TheLibraryHasOneHeaderNeedsNoOpenGlAndShowsNothingElse) {
    EXPECT_EQ(output_of("find usr/include -type f"), "usr/include/choron/choron.h\n");
    EXPECT_THAT(output_of("ldd $(find usr -name libchoron.so)"),
                Not(testing::ContainsRegex("libE?GL|glfw|libX11")));
    EXPECT_EQ(output_of("nm -DC --defined-only $(find usr -name libchoron.so) |"
                        "sed '/choron::api::/d; /Eigen::\\|choron::/!d'"),
              "");
}

TEST_F(Installed, TheExampleBuildsAgainstItAndRuns) {
    output_of(R"("$CMAKE" -S usr/share/doc/choron/examples -B out -DCMAKE_PREFIX_PATH="$PWD/usr" &&
                 "$CMAKE" --build out)");
    // The cut at x = 0.1 leaves 0.6 and 0.4 of the jelly, whose section is a unit cube but for sag.
    EXPECT_THAT(output_of("out/cut_a_jelly"),
                testing::MatchesRegex("It shows 0.9[0-9]* m.3 at w = 0.\n"
                                      "A piece has 0.(6|59|60)[0-9]* m.4.\n"
                                      "A piece has 0.(4|39|40)[0-9]* m.4.\n"
                                      "Now it shows 0.(5|6)[0-9]* m.3.\n"));
}

// tools/try-bare builds it too, which would take minutes here.
TEST_F(Installed, AProjectThatFetchesTheSourceGetsOnlyTheLibrary) {
    output_of(R"("$CMAKE" -S "$SOURCE/examples" -B out -DCHORON_REPOSITORY=unused \
                 -DFETCHCONTENT_SOURCE_DIR_CHORON="$SOURCE")");
    EXPECT_THAT(output_of(R"("$CMAKE" --build out --target help)"),
                testing::AllOf(HasSubstr("choron_api"), Not(HasSubstr("choron_cli"))));
    EXPECT_THAT(read_file(scratch / "out/CMakeCache.txt"),
                testing::AllOf(HasSubstr("CMAKE_BUILD_TYPE:STRING=\n"), Not(HasSubstr("glfw"))));
}

}  // namespace
}  // namespace choron::test
