// The 4D formats, and `convert`.

#include <set>

#include "base/files.h"
#include "formats/mesh_file.h"
#include "geometry/adjacency.h"
#include "support/models.h"

namespace choron::test {
namespace {

using SolidFiles = Importing;
using nlohmann::json;

constexpr ImportOptions kAsItIs{.use = ImportOptions::Use::kConverted};

std::set<std::array<double, 4>> points_of(const Points& x) {
    std::set<std::array<double, 4>> points;
    for (const auto point : x.colwise()) points.insert({point[0], point[1], point[2], point[3]});
    return points;
}

/// The simplex with its corners at 0 and 2 along each axis, in 8-bit floats. Its volume is 2/3.
json g4mf_simplex() {
    return json::parse(R"({"asset": {"dimension": 4},
        "meshes": [{"vertices": 0, "surfaces": [{"simplexes": 1}]}],
        "accessors": [{"bufferView": 0, "componentType": "float8", "vectorSize": 4},
                      {"bufferView": 1, "componentType": "uint8", "vectorSize": 4}],
        "bufferViews": [{"byteLength": 20}, {"byteOffset": 20, "byteLength": 20}],
        "buffers": [{"byteLength": 40, "uri": "simplex.bin"}]})");
}

std::string g4mf_simplex_data() {
    std::string data(20, '\0');
    for (int axis = 0; axis < 4; ++axis) data[4 + 5 * axis] = 0x40;
    for (char left_out = 0; left_out < 5; ++left_out) {
        for (char vertex = 1; vertex < 5; ++vertex)
            data += static_cast<char>((left_out + vertex) % 5);
    }
    return data;
}

std::string g4b_chunk(const std::string& type, const std::string& content) {
    const std::size_t size = content.size();
    std::string chunk = type + std::string(4, '\0') +
                        std::string(reinterpret_cast<const char*>(&size), 8) + content;
    chunk.resize((chunk.size() + 15) / 16 * 16);
    return chunk;
}

TEST_F(SolidFiles, OursKeepsEveryBitAndTheBoundaryFormatsEveryBitOfTheSurface) {
    BudgetedMesh solid = import("l.mesh", medit_of(ell_model()), {.lift = {.layers = 2}});
    solid.mesh.vertices = Random().rotation() * solid.mesh.vertices / 3.0;
    const BudgetedMesh ours = import("l.chmesh", format_mesh_file(solid, "l.chmesh"), kAsItIs);
    EXPECT_TRUE(ours.mesh.vertices == solid.mesh.vertices);
    EXPECT_EQ(ours.mesh.elements, solid.mesh.elements);

    SurfaceMesh surface = outer_facets(solid.mesh);
    drop_unused_vertices(surface);
    for (const std::string name : {"l.off", "l.g4tf"}) {
        const BudgetedMesh again = import(name, format_mesh_file(solid, name), kAsItIs);
        EXPECT_TRUE(std::get<SurfaceMesh>(read_mesh_file(scratch / name)).vertices ==
                    surface.vertices);
        EXPECT_TRUE(
            std::ranges::includes(points_of(again.mesh.vertices), points_of(surface.vertices)));
        EXPECT_NEAR(volume(again.mesh) / volume(solid.mesh), 1.0, 1e-9) << name;
    }
}

TEST_F(SolidFiles, NonConvexSolidsComeBackWithTheirVolume) {
    for (const std::string_view type : {"tiger", "spheritorus", "hollow-ball"}) {
        const BudgetedMesh solid = load_mesh(
            scratch.write(
                "a.toml",
                fmt::format("[[body]]\nshape = {{ type = '{}', elements = 1500 }}", type)),
            {});
        const BudgetedMesh again = import("a.off", format_mesh_file(solid, "a.off"), kAsItIs);
        EXPECT_NEAR(volume(again.mesh) / volume(solid.mesh), 1.0, 1e-6) << type;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(SolidFiles, ASolidThatIntersectsItselfIsMergedWithANotice) {
    const SolidMesh cube =
        import("c.mesh", medit_of(cubes_at({{0, 0, 0}})), {.lift = {.depth = 1.0}}).mesh;
    SolidMesh pair{Points(4, 2 * cube.vertex_count()), cube.elements};
    pair.vertices << cube.vertices, cube.vertices.array() + 0.4;
    for (Pentachoron element : cube.elements) {
        for (int& vertex : element) vertex += cube.vertex_count();
        pair.elements.push_back(element);
    }
    const std::string text = format_mesh_file({pair}, "a.off");
    EXPECT_NEAR(volume(import("a.off", text, {}).mesh), 2.0 - std::pow(0.6, 4), 1e-6);
    EXPECT_THAT(warnings, HasSubstr("a.off: warning: the solid intersects itself"));
}

TEST_F(SolidFiles, AFlatSolidIsRefused) {
    BudgetedMesh flat = import("l.mesh", medit_of(ell_model()));
    flat.mesh.vertices.row(3) = flat.mesh.vertices.row(0);
    for (const std::string name : {"a.off", "a.g4tf", "a.chmesh"})
        EXPECT_THAT(refusal_of(name, format_mesh_file(flat, name)), HasSubstr("flat"));
}

TEST_F(SolidFiles, G4mfIsReadFromTextOrBinaryWithItsNodes) {
    scratch.write("simplex.bin", g4mf_simplex_data());
    json file = g4mf_simplex();
    EXPECT_NEAR(volume(import("a.g4tf", file.dump(), kAsItIs).mesh), 2.0 / 3.0, 1e-12);

    // The rotor is a quarter turn of x towards y.
    file["nodes"] = json::parse(R"([{"children": [1], "position": [0, 0, 0, 5]},
        {"meshInstance": {"mesh": 0}, "scale": [3, 1, 1, 1], "rotor": [0.7071067811865476, 0.7071067811865476]}])");
    file["buffers"][0].erase("uri");
    const std::string chunks =
        g4b_chunk("JSON", file.dump()) + g4b_chunk("BLOB", g4mf_simplex_data());
    const std::string bytes = g4b_chunk("G4MF", chunks);
    const Box box = Box::around(import("a.g4b", bytes, kAsItIs).mesh.vertices);
    EXPECT_LT((box.min - Vec4(-2, 0, 0, 5)).norm() + (box.max - Vec4(0, 6, 2, 7)).norm(), 1e-9);
    EXPECT_THAT(refusal_of("a.g4b", bytes.substr(0, 200)), HasSubstr("cut off"));
}

TEST_F(SolidFiles, G4mfMayNameItsFilesWithPercentEncoding) {
    scratch.write("my simplex.bin", g4mf_simplex_data());
    json file = g4mf_simplex();
    file["buffers"][0]["uri"] = "my%20simplex.bin";
    EXPECT_NEAR(volume(import("a.g4tf", file.dump(), kAsItIs).mesh), 2.0 / 3.0, 1e-12);
}

TEST_F(SolidFiles, ASimplexThatLacksACellGetsALid) {
    scratch.write("simplex.bin", g4mf_simplex_data());
    json file = g4mf_simplex();
    file["bufferViews"][1]["byteLength"] = 16;
    EXPECT_NEAR(volume(import("a.g4tf", file.dump(), kAsItIs).mesh), 2.0 / 3.0, 1e-12);
}

TEST_F(SolidFiles, FaultsInG4mfAreNamed) {
    scratch.write("simplex.bin", g4mf_simplex_data());
    for (const auto& [place, value, cause] : std::vector<std::array<std::string, 3>>{
             {"/asset/dimension", "3", "dimension 4"},
             {"/bufferViews/0/byteLength", "4000000000", "needs 4000000000 bytes"},
             {"/bufferViews/0/byteLength", "16", "vertex index 4 is out of range"},
             {"/bufferViews/1/byteLength", "4", "encloses nothing"},
             {"/meshes/0/vertices", "7", R"("accessors" has no entry)"},
             {"/meshes/0/surfaces", "[{}]", "no mesh has cells"},
             {"/nodes", R"([{"children": [0]}])", "do not form a tree"}}) {
        json file = g4mf_simplex();
        file[json::json_pointer(place)] = json::parse(value);
        EXPECT_THAT(refusal_of("a.g4tf", file.dump()),
                    AllOf(HasSubstr("a.g4tf: "), HasSubstr(cause)));
    }
}

TEST_F(SolidFiles, TheVersion1FixtureOpensWhole) {
    const std::string text = read_file(project_file("tests/fixtures/mesh-version-1.chmesh"));
    const BudgetedMesh solid = import("a.chmesh", text, kAsItIs);
    EXPECT_EQ(solid.budget, 24);
    EXPECT_DOUBLE_EQ(solid.crease_angle, radians(30.0));
    EXPECT_EQ(solid.mesh.element_count(), 2);
    EXPECT_NEAR(volume(solid.mesh), 3.0 / 24.0, 1e-15);
    EXPECT_THAT(refusal_of("a.chmesh", "chmesh 2\n"),
                HasSubstr("a.chmesh:1: the file has version 2"));
    EXPECT_THAT(refusal_of("a.chmesh", text.substr(0, text.size() - 4)), HasSubstr("cut off"));
}

TEST_F(SolidFiles, ConvertWritesEachFormatAndLeavesNothingIfItFails) {
    scratch.write("l.obj", obj_of(surface_of(ell_model())));
    for (const std::string name : {"l.chmesh", "l.off", "l.g4tf"}) {
        ASSERT_EQ(scratch.choron("convert l.obj " + name + " --extrude 0.5 --elements 1000").status,
                  0);
        const json body = scratch.choron("info --json " + name).json()["bodies"][0];
        EXPECT_NEAR(body["rest_volume"].get<double>(), 1.5, 1e-9);
        EXPECT_EQ(body["max"], json({2, 2, 1, 0.25}));
    }
    const std::vector<std::string> before = scratch.files();
    EXPECT_EQ(scratch.choron("convert l.obj l.fbx").status, 2);
    EXPECT_EQ(scratch.choron("convert l.obj m.off --extrude 0").status, 2);
    EXPECT_EQ(scratch.choron("convert l.obj m.off --extrude 1 --inflate 1").status, 2);
    EXPECT_EQ(scratch.choron("convert gone.obj m.off").status, 1);
    EXPECT_EQ(scratch.choron("convert l.off l.off").status, 1);
    EXPECT_THAT(scratch.choron("convert l.obj m.off --layers 5000000").err,
                HasSubstr("the limit is 5 million"));
    EXPECT_EQ(scratch.files(), before);
}

/// A file whose root has a child for each position, which is an instance of `uri`.
json g4mf_instancing(const std::string& uri, const std::vector<json>& positions) {
    json file{{"asset", {{"dimension", 4}}}, {"nodes", json::array({json::object()})}};
    file["files"].push_back({{"uri", uri}, {"mimeType", "model/g4mf+json"}});
    for (const json& position : positions) {
        file["nodes"][0]["children"].push_back(file["nodes"].size());
        file["nodes"].push_back({{"position", position}, {"modelInstance", {{"file", 0}}}});
    }
    return file;
}

TEST_F(SolidFiles, G4mfInstancesAreTakenWhereTheirNodesPutThem) {
    scratch.write("parts/one/simplex.bin", g4mf_simplex_data());
    scratch.write("parts/one/simplex.g4tf", g4mf_simplex().dump());
    scratch.write("parts/pair.g4tf",
                  g4mf_instancing("one/simplex.g4tf", {{0, 0, 0, 0}, {3, 0, 0, 0}}).dump());
    json file = g4mf_instancing("parts/pair.g4tf", {{0, 0, 0, 0}, {0, 3, 0, 0}, {0, 0, 9, 0}});
    file["nodes"][2]["scale"] = {2};
    file["nodes"][3]["visible"] = false;
    const SolidMesh mesh = import("a.g4tf", file.dump(), kAsItIs).mesh;
    EXPECT_NEAR(volume(mesh), 2.0 / 3.0 * (2 + 2 * 16), 1e-9);
    EXPECT_EQ(Box::around(mesh.vertices).max, Vec4(10, 7, 4, 4));

    // An earlier draft's names, and a model that is held in a buffer.
    const std::string inner = g4mf_simplex().dump();
    scratch.write("simplex.bin", g4mf_simplex_data());
    scratch.write("inner.bin", inner);
    file = json::parse(R"({"asset": {"dimension": 4}, "nodes": [{"modelInstance": {"model": 0}}],
        "models": [{"bufferView": 0}], "buffers": [{"uri": "inner.bin"}]})");
    file["bufferViews"].push_back({{"byteLength", inner.size()}});
    EXPECT_NEAR(volume(import("b.g4tf", file.dump(), kAsItIs).mesh), 2.0 / 3.0, 1e-12);
}

TEST_F(SolidFiles, G4mfInstancesThatCannotBeReadAreRefusedByName) {
    scratch.write("simplex.bin", g4mf_simplex_data());
    scratch.write("simplex.g4tf", g4mf_simplex().dump());
    scratch.write("back/b.g4tf", g4mf_instancing("../back/../a.g4tf", {{0, 0, 0, 0}}).dump());
    for (const auto& [place, value, cause] : std::vector<std::array<std::string, 3>>{
             {"/files/0/uri", R"("a.g4tf")", "an instance of itself"},
             {"/files/0/uri", R"("back/b.g4tf")", "an instance of itself"},
             {"/files/0/uri", R"("gone.g4tf")", "gone.g4tf, but there is no such file"},
             {"/files/0/uri", R"("back")", "there is no such file"},
             {"/files/0/uri", R"("https://example.invalid/a.g4tf")", "not a local file"},
             {"/files/0/mimeType", R"("model/obj")",
              R"(node 1 instances a file of type "model/obj")"},
             {"/nodes/1/modelInstance/file", "1", R"("files" has no entry)"},
             {"/nodes/1/modelInstance/nodeOverrides", R"({"a": null})", "nodeOverrides"},
             {"/asset/extensionsRequired", R"(["X_bend"])", R"(requires the extension "X_bend")"},
             {"/extensionsRequired", R"(["X_bend"])", R"(requires the extension "X_bend")"}}) {
        json file = g4mf_instancing("simplex.g4tf", {{0, 0, 0, 0}});
        file[json::json_pointer(place)] = json::parse(value);
        EXPECT_THAT(refusal_of("a.g4tf", file.dump()),
                    AllOf(HasSubstr("a.g4tf: "), HasSubstr(cause)));
    }
}

TEST_F(SolidFiles, G4mfInstancesThatMultiplyAreCountedBeforeTheyAreMade) {
    const auto refusal = [&](const json& leaf, int levels, std::size_t copies) {
        std::string text = leaf.dump();
        for (int level = 0; level < levels; ++level) {
            const std::string name = fmt::format("{}.g4tf", level);
            scratch.write(name, text);
            text = g4mf_instancing(name, std::vector<json>(copies, {0, 0, 0, 0})).dump();
        }
        return refusal_of("a.g4tf", text);
    };
    scratch.write("simplex.bin", g4mf_simplex_data());
    EXPECT_THAT(refusal(g4mf_simplex(), 30, 10), HasSubstr("limit of 5 million"));
    EXPECT_THAT(refusal(g4mf_instancing("", {}), 30, 10), HasSubstr("no mesh has cells"));
    EXPECT_THAT(refusal(g4mf_simplex(), 40, 1), HasSubstr("nested over 32 deep"));
}

}  // namespace
}  // namespace choron::test
