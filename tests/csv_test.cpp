#include "analysis/poke_file.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

std::string cleaned(std::string_view text) {
    return poke_csv(parse_pokes(text, "a.csv", {0.5, 2.0}));
}

TEST(Csv, AsSpreadsheetsSaveItIsAsACleanOne) {
    const std::string expected =
        "radius,depth,force,bulge,sample_radius,sample_height\n"
        "0.25,0.01,12.5,-0.0001,0.5,2\n0.25,0.125,1234.5,,0.5,2\n";
    for (const std::string_view text :
         {std::string_view(expected),
          {"\xEF\xBB\xBFradius,depth,force,bulge\r\n0.25,0.01,12.5,-1E-04\r\n0.25,0.125,1234.5,"
           "\r\n"},
          {"radius,depth,force,bulge\r0.25,0.125,1234.5\r0.25,0,0,0\r.25,+0.01,12.50,-0.0001"},
          {"sep=;\nPokes, 3 "
           "May;;;\n\nRadius;DEPTH;Force;Bulge\n;;;\n0,25;0,01;12,5;−0,0001\n0,25;0,125;1.234,5;"
           "\n"},
          {"radius\tdepth\tforce\tbulge\n 0.25 \t0.01\t12.5\t-0.0001\n# a note\n0.25\t0.125\t1 "
           "234.5\t\n"},
          {"\"Note\",\"Force (kN)\",\"depth_mm\",\"Radius [cm]\",Bulge / "
           "mm,\n\"a,\nb\",0.0125,10,25,-0.1,\n,1.2345,125,25,,\n"},
          {"radius, depth, force, bulge, Sample Radius\n0.25, 0.01, 12.5, -0.0001, 0.5\n0.25, "
           "0.125, \"1,234.5\", , 0.5\n"}}) {
        EXPECT_EQ(cleaned(text), expected) << text;
    }
}

TEST(Csv, WhatIsWrongOrAmbiguousIsNamedWithItsLine) {
    for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "a.csv:1: no row names the columns radius, depth, force"},
             {std::string("\xFF\xFEr\0a\0d\0i\0u\0s\0", 14), "a.csv:1: no row names"},
             {"radius,depth,force\n", "a.csv: too little data"},
             {"radius,depth,force\n1,1e-300,3", "a.csv: too little data"},
             {"radius,depth (in),force\n1,1,1", R"(a.csv:1: depth is in "in")"},
             {"radius,depth,force (MN)\n1,1,1", R"(a.csv:1: force is in "MN")"},
             {"radius,depth,force,Depth\n1,1,1,1", "a.csv:1: two columns are called depth"},
             {"radius,depth,force\n\n1,0.1,#N/A",
              R"(a.csv:3: the force must be a number, not "#N/A")"},
             {"radius,depth,force\n#DIV/0!,0.1,3", R"(a.csv:2: the radius must be a number)"},
             {"radius,depth,force\n1,0.1,nan", "a.csv:2: the force must be a number"},
             {"radius,depth,force\n1,,3", "a.csv:2: this row has no depth"},
             {"radius,depth,force\n1,0,1,3", "a.csv:2: this row has more cells than the heading"},
             {"radius;depth;force\n1;1;1,234",
              R"(a.csv:2: the force "1,234" could be 1234 or 1.234)"},
             {"radius;depth;force\n0,5;0,1;2.5",
              R"(a.csv:2: the force "2.5" does not have the decimal comma)"},
             {"radius,depth,force\n0.1,0.2,3", "a.csv:2: a depth of 0.2 m is more than"},
             {"radius,depth,force\n250,10,3", "a.csv:2: a ball's radius must be within"},
             {std::string(9 << 20, '\n'), "a.csv: the table is larger than 8 MiB"}}) {
        const std::string& own = text;
        EXPECT_THAT(error_of([&] { cleaned(own); }), StartsWith(message));
    }
    EXPECT_THAT(error_of([] { parse_pokes("radius,depth,force\n1,0.1,3", "a.csv"); }),
                HasSubstr("or the option --sample-radius"));
}

}  // namespace
}  // namespace choron::test
