#include <cstring>
#include <map>
#include <set>
#include <sstream>

#include "support/recordings.h"

namespace choron::test {
namespace {

using Row = std::map<std::string, std::string>;

std::vector<Row> read_csv(const std::filesystem::path& file) {
    std::istringstream text(read_file(file));
    std::vector<std::string> names;
    std::vector<Row> rows;
    for (std::string line; std::getline(text, line);) {
        std::istringstream cells(line);
        Row row;
        for (std::string cell; std::getline(cells, cell, ',');) {
            if (rows.empty()) names.push_back(cell);
            row[names.at(row.size())] = cell;
        }
        EXPECT_EQ(row.size(), names.size());
        rows.push_back(row);
    }
    return {rows.begin() + 1, rows.end()};
}

Vec4 vector_in(const Row& row, const std::string& prefix) {
    const auto at = [&](char axis) { return std::stod(row.at(prefix + axis)); };
    return {at('x'), at('y'), at('z'), at('w')};
}

TriangleMesh read_stl(const std::string& bytes) {
    std::uint32_t count = 0;
    std::memcpy(&count, &bytes[80], 4);
    EXPECT_EQ(bytes.size(), 84 + 50 * count);
    TriangleMesh mesh;
    std::map<std::array<float, 3>, int> numbers;
    for (std::uint32_t t = 0; t < count; ++t) {
        Triangle& triangle = mesh.triangles.emplace_back();
        for (int i = 0; i < 3; ++i) {
            std::array<float, 3> x{};
            std::memcpy(x.data(), &bytes[84 + 50 * t + 12 * (i + 1)], 12);
            triangle[i] = numbers.emplace(x, numbers.size()).first->second;
            if (numbers.size() > mesh.vertices.size()) mesh.vertices.emplace_back(x[0], x[1], x[2]);
        }
    }
    return mesh;
}

/// A PLY's lines are told apart by their length, and an OBJ's by their first letter.
TriangleMesh read_triangles(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    if (ending_of(file) == ".stl") return read_stl(bytes);
    const bool is_obj = ending_of(file) == ".obj";
    std::istringstream text(
        bytes.substr(is_obj ? bytes.find('\n') + 1 : bytes.find("end_header\n") + 11));
    TriangleMesh mesh;
    for (std::string line; std::getline(text, line);) {
        const bool is_face = is_obj ? line[0] == 'f' : std::ranges::count(line, ' ') == 3;
        Vec3 x;
        std::istringstream(line.substr(is_obj || is_face ? 2 : 0)) >> x[0] >> x[1] >> x[2];
        const Eigen::Array3i corners = x.cast<int>().array() - (is_obj ? 1 : 0);
        if (is_face) mesh.triangles.push_back({corners[0], corners[1], corners[2]});
        if (!is_face) mesh.vertices.push_back(x);
    }
    return mesh;
}

/// The strict sense: each edge has one triangle on either side.
bool is_watertight(const TriangleMesh& mesh) {
    std::set<std::pair<int, int>> edges;
    for (const auto [a, b, c] : mesh.triangles) edges.insert({{a, b}, {b, c}, {c, a}});
    return !edges.empty() && edges.size() == 3 * mesh.triangles.size() &&
           std::ranges::all_of(
               edges, [&](const auto& edge) { return edges.contains({edge.second, edge.first}); });
}

class Export : public ::testing::Test {
protected:
    /// A box drifts, and is cut in two and then in four, with nothing to part the pieces.
    Export() {
        scratch.write("a.toml", fmt::format(R"([world]
            {}
            [[body]]
            name = '=1+"1"'
            shape = {{ type = 'box', cells = [2, 2, 2, 2] }}
            velocity = [0, 0.6, 0, 0]
            [[event]]
            step = 3
            cut = {{ normal = [1, 0, 0, 0], offset = 0.1 }}
            [[event]]
            step = 7
            cut = {{ normal = [0, 0, 1, 0], offset = 0.2 }})",
                                            kFreeSpace));
    }

    Scratch scratch;
};

TEST_F(Export, VertexIdsSurviveCutsAndAreNeverShared) {
    const nlohmann::json report =
        scratch.choron("run a.toml --steps 12 --record a.chrec --json").json();
    for (const auto& [source, tolerance] :
         {std::pair("a.toml --steps 12", 1e-6), {"a.chrec", 1e-4}}) {
        ASSERT_EQ(
            scratch.choron(fmt::format("export {} --what vertices --every 2 -o v.csv", source))
                .status,
            0);
        EXPECT_THAT(read_file(scratch / "v.csv"),
                    StartsWith("step,time,body,id,x,y,z,w,vx,vy,vz,vw\n0,0,0,0,"));
        std::map<std::string, Vec4> origins;
        std::map<int, std::set<std::string>> ids;
        for (const Row& row : read_csv(scratch / "v.csv")) {
            const Vec4 origin = vector_in(row, "") - std::stod(row.at("time")) * Vec4(0, 0.6, 0, 0);
            EXPECT_LT((origins.emplace(row.at("id"), origin).first->second - origin).norm(),
                      tolerance);
            EXPECT_NEAR(vector_in(row, "v").y(), 0.6, 60 * tolerance);
            EXPECT_TRUE(ids[std::stoi(row.at("step"))].insert(row.at("id")).second);
        }
        EXPECT_EQ(ids.size(), 7);
        EXPECT_EQ(ids[0].size(), 81);
        EXPECT_EQ(ids[12].size(), report["bodies"][0]["vertices"]);
        EXPECT_TRUE(std::ranges::includes(ids[12], ids[4]) &&
                    std::ranges::includes(ids[4], ids[0]));
    }
}

TEST_F(Export, AScenesVerticesKeepEveryDigit) {
    scratch.write("b.toml", kTinyScene);
    scratch.choron("export b.toml --what VERTICES --from 9 --steps 9 -o v.csv");
    Simulation simulation(parse_scene(kTinyScene, "b"));
    run(simulation, 9);
    const std::vector<Row> rows = read_csv(scratch / "v.csv");
    ASSERT_EQ(rows.size(), 16);
    for (int i = 0; i < 16; ++i) {
        EXPECT_EQ(vector_in(rows[i], ""), first_piece(simulation).x().col(i));
        EXPECT_EQ(vector_in(rows[i], "v"), first_piece(simulation).v().col(i));
    }
}

TEST_F(Export, TotalsAreConservedAndNamesStayText) {
    ASSERT_EQ(scratch.choron("export a.toml --what totals --steps 10 --every 5 -o t.csv").status,
              0);
    const std::vector<Row> rows = read_csv(scratch / "t.csv");
    ASSERT_EQ(rows.size(), 3);
    for (const Row& row : rows) {
        EXPECT_EQ(row.at("name"), R"("'=1+""1""")");
        EXPECT_LT((vector_in(row, "momentum_") - Vec4(0, 600, 0, 0)).norm(), 1e-3);
        EXPECT_NEAR(std::stod(row.at("total_energy")), 0.5 * 1000 * 0.36, 1e-3);
        EXPECT_NEAR(vector_in(row, "centre_").y(), 0.6 * std::stod(row.at("time")), 1e-6);
    }
    EXPECT_EQ(rows[2].at("pieces"), "4");
}

TEST_F(Export, SlicesAreWatertightAndHaveTheReportedVolume) {
    scratch.choron("run melon --steps 60 --record m.chrec");
    for (const std::string_view source :
         {"m.chrec", "m.chrec --steps 50 --normal 1,2,3,9 --offset 0.1",
          "twisting-block --steps 20", "a.toml --normal 1,1,1,1"}) {
        for (const std::string name : {"s.obj", "s.STL", "s.ply"}) {
            const double reported =
                scratch.choron(fmt::format("slice {} -o {} --json", source, name))
                    .json()["slice"]["volume"];
            const TriangleMesh mesh = read_triangles(scratch / name);
            EXPECT_TRUE(is_watertight(mesh)) << source << " " << name;
            EXPECT_NEAR(volume(mesh), reported, 1e-6 * reported);
        }
    }
}

// At w = 0.25 t the slice leaves the box after 2 s.
TEST_F(Export, ASequenceOfSlicesFollowsTheKeyframes) {
    scratch.write("b.toml",
                  fmt::format("keyframe = [{{ time = 4, offset = 1 }}]\n[world]\n{}[[body]]\n"
                              "shape = {{ type = 'box', cells = [1, 1, 1, 1] }}",
                              kFreeSpace));
    ASSERT_EQ(
        scratch.choron("export b.toml --what slices --steps 200 --every 100 -o '100% %s-%03d.ply'")
            .status,
        0);
    EXPECT_NEAR(volume(read_triangles(scratch / "100% %s-001.ply")), 1.0, 1e-6);
    EXPECT_TRUE(read_triangles(scratch / "100% %s-002.ply").triangles.empty());

    ASSERT_EQ(scratch.choron("export b.toml --what slices --steps 8 --turn xw -o turn").status, 0);
    EXPECT_NEAR(volume(read_triangles(scratch / "turn/slice-0001.obj")), std::numbers::sqrt2, 1e-6);
    EXPECT_TRUE(std::filesystem::exists(scratch / "turn/slice-0008.obj"));
}

TEST_F(Export, ANumberedGltfIsRefused) {
    EXPECT_THAT(scratch.choron("export a.toml --what slices --steps 1 -o q-%02d.glb").err,
                StartsWith("q-%02d.glb: one .glb holds all the steps"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "q-%02d.glb"));
}

TEST_F(Export, AFailedOrCancelledOneLeavesNothing) {
    EXPECT_THAT(scratch.choron("export a.toml --what slices -o s.fbx").err,
                HasSubstr(".obj, .stl, .ply or .glb"));
    EXPECT_THAT(scratch.choron("export a.toml --what totals -o a.toml").err,
                HasSubstr("would replace"));
    EXPECT_THAT(scratch.choron("export a.toml --what totals --from 9 --steps 3 -o t.csv").err,
                HasSubstr("is after"));
    EXPECT_EQ(scratch.choron("export a.toml --what totals --every 0 -o t.csv").status, 2);
    EXPECT_THAT(
        scratch.shell("ulimit -f 8; \"$CHORON\" export a.toml --what vertices -o v.csv").err,
        StartsWith("v.csv: cannot write the file"));
    const Outcome cancelled = scratch.shell(
        "\"$CHORON\" export a.toml --what slices --steps 9999999 -o s%d.obj & "
        "until [ -n \"$(find . -name '*-3.part')\" ]; do sleep 0.05; done; kill -TERM $!; wait $!");
    EXPECT_EQ(cancelled.err, "interrupted\n");
    EXPECT_THAT(scratch.files(), ElementsAre("a.toml"));
}

}  // namespace
}  // namespace choron::test
