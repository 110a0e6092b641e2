#include <fmt/ranges.h>

#include <regex>

#include "base/files.h"
#include "formats/off.h"
#include "geometry/regular_polytopes.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

/// Line 2 holds the counts, 3 to 10 the vertices, 11 to 42 the faces and 43 to 58 the cells.
std::string clean_file() {
    return read_file(project_file("tests/fixtures/16-cell.off"));
}

std::string changed(const std::string& pattern, const std::string& replacement) {
    return std::regex_replace(clean_file(), std::regex(pattern), replacement);
}

Polytope parse_4off(std::string_view text, const std::string& file) {
    return std::get<Polytope>(read_off(Lines(text, file)));
}

std::string off_error(const std::string& text) {
    return error_of([&] { parse_4off(text, "a.off"); });
}

std::string format_4off(const Polytope& polytope, int digits) {
    std::string text = fmt::format("4OFF\n{} {} 0 {}\n", polytope.vertices.cols(),
                                   polytope.faces.size(), polytope.cells.size());
    for (const auto x : polytope.vertices.colwise()) {
        text += fmt::format("{1:.{0}g} {2:.{0}g} {3:.{0}g} {4:.{0}g}\n", digits, x[0], x[1], x[2],
                            x[3]);
    }
    for (const auto& lists : {polytope.faces, polytope.cells}) {
        for (const std::vector<int>& list : lists)
            text += fmt::format("{} {}\n", list.size(), fmt::join(list, " "));
    }
    return text;
}

TEST(Off4, TheCrossPolytopeHasTheVolumeTwoThirds) {
    EXPECT_NEAR(volume(fill_convex(parse_4off(clean_file(), "a.off"))), 16.0 / 24.0, 1e-15);
}

TEST(Off4, FilesAsProgramsAndPeopleWriteThemGiveTheSameMesh) {
    const Polytope clean = parse_4off(clean_file(), "a.off");
    for (const std::string& text : {
             changed("\n", "\r\n"),
             changed("\n", "\r"),
             changed("\n", " # a comment, with 1 2 3\n\n# and another\n  "),
             changed("\n", "#\n"),
             changed(" ", " \t "),
             changed("\n$", ""),
             changed("8 32 24 16", "8 32 0 16"),
             changed("4OFF\n", "4off "),
             changed("(\n[34] .*)", "$1 255 0 128"),
             changed("(\n[34] .*)", "$1 0.5 0.25 1.0 1.0"),
             changed("\n1 0 0 0", "\n+1.0E0 .0 -0 0."),
             "\xEF\xBB\xBF" + clean_file(),
             "My 16-cell\n\n" + clean_file(),
         }) {
        const Polytope read = parse_4off(text, "a.off");
        EXPECT_TRUE(read.vertices == clean.vertices) << text;
        EXPECT_EQ(read.faces, clean.faces);
        EXPECT_EQ(read.cells, clean.cells);
    }
}

TEST(Off4, SeventeenDigitsAreReadToTheBitAndFiveAreEnough) {
    const Polytope polytope = regular_polytope(Regular::k120Cell, 1.0);
    EXPECT_TRUE(parse_4off(format_4off(polytope, 17), "a.off").vertices == polytope.vertices);
    EXPECT_NEAR(volume(fill_convex(parse_4off(format_4off(polytope, 5), "a.off"))), 787.857, 0.01);
}

TEST(Off4, AFaultIsNamedWithItsLine) {
    const std::vector<std::array<std::string, 3>> cases{
        {changed("\n1 0 0 0", "\nnan 0 0 0"), "a.off:3: ", "finite coordinate"},
        {changed("\n1 0 0 0", "\n1e999 0 0 0"), "a.off:3: ", "finite coordinate"},
        {changed("\n1 0 0 0", "\n1,0 0 0 0"), "a.off:3: ", "decimal point"},
        {changed("\n1 0 0 0", "\n1 0 0"), "a.off:3: ", "line ends"},
        {changed("\n3 0 2 4\n", "\n3 0 2 8\n"), "a.off:11: ", "vertex index 8 is out of range"},
        {changed("\n3 0 2 4\n", "\n3 0 -2 4\n"), "a.off:11: ", "out of range"},
        {changed("\n3 0 2 4\n", "\n2 0 2\n"), "a.off:11: ", "length 2"},
        {changed("\n4 0 8 16 24", "\n4 0 8 16 32"), "a.off:43: ", "face index 32"},
        {changed("24 16\n", "24 15\n"), "a.off:", "closed solid"},
        {changed("8 32 24 16", "8 32 24"), "a.off:2: ", "Geomview"},
        {changed("8 32 24 16", "8 32 24 9000000000"), "a.off:2: ", "too many"},
        {"", "a.off:1: ", "not an OFF file"},
    };
    for (const auto& [text, place, cause] : cases) {
        EXPECT_THAT(off_error(text), AllOf(StartsWith(place), HasSubstr(cause)));
    }
}

TEST(Off4, AFileCutOffAnywhereIsRefused) {
    const std::string text = clean_file();
    for (std::size_t length = 0; length + 1 < text.size(); ++length) {
        EXPECT_THAT(off_error(text.substr(0, length)), ::testing::ContainsRegex("^a.off:[0-9]+: "))
            << length;
    }
    EXPECT_THAT(off_error(text.substr(0, text.size() / 2)), HasSubstr("cut off"));
}

}  // namespace
}  // namespace choron::test
