// Models as people have them: open, overlapping, and in the formats of other programs.

#include <numbers>
#include <random>

#include "base/files.h"
#include "base/indices.h"
#include "formats/base64.h"
#include "formats/csv.h"
#include "formats/gltf.h"
#include "formats/mesh_file.h"
#include "geometry/adjacency.h"
#include "meshing/generalised_winding.h"
#include "meshing/solidify.h"
#include "meshing/star_fill.h"
#include "support/models.h"

namespace choron::test {
namespace {

class UntidyModels : public Importing {
protected:
    static std::string input(const std::string& name) {
        return read_file(project_file("tests/fuzz/inputs/" + name));
    }

    static SurfaceMesh tesseract(const Vec4& size) {
        const Scene scene = parse_scene(fmt::format("[[body]]\nshape = {{ type = 'box', cells = "
                                                    "[1, 1, 1, 1], size = [{}, {}, {}, {}] }}",
                                                    size[0], size[1], size[2], size[3]),
                                        "a.toml");
        return scene.start.bodies[0].pieces[0].solid->skin->rest;
    }
};

TEST_F(UntidyModels, TheGeneralisedWindingNumberIsTheShareOfAllDirections) {
    TriMesh cube = surface_of(cubes_at({{0, 0, 0}}));
    std::erase_if(cube.elements,
                  [&](const Triangle& t) { return centroid(cube.vertices, t).y() == 1.0; });
    EXPECT_NEAR(GeneralisedWinding(cube).at({0.5, 0.5, 0.5, 0}), 5.0 / 6.0, 1e-9);
}

TEST_F(UntidyModels, ATesseractThatLacksACellIsClosed) {
    SurfaceMesh box = tesseract(Vec4::Ones());
    std::erase_if(box.elements,
                  [&](const Tetrahedron& t) { return centroid(box.vertices, t).w() > 0.49; });
    EXPECT_NEAR(volume(solidified(box, {})), 1.0, 1e-9);
    EXPECT_THAT(warnings, HasSubstr("closed 1 hole"));
}

TEST_F(UntidyModels, ASoupOfLooseTrianglesIsFilledByItsWindingNumber) {
    const TriMesh ball = sphere_surface(1.0, 6);
    TriMesh soup;
    for (const Triangle& triangle : ball.elements) {
        const Vec4 centre = centroid(ball.vertices, triangle);
        soup = joined(
            soup, {0.97 * (ball.vertices(Eigen::all, triangle).colwise() - centre), {{0, 1, 2}}},
            centre);
    }
    EXPECT_NEAR(volume_of("a.obj", obj_of(soup)) / volume_within(ball), 1.0, 0.02);
    EXPECT_THAT(warnings, HasSubstr("filled by its winding number"));
}

TEST_F(UntidyModels, OneWithFlatElementsIsSavedAndRecordedWhole) {
    TriMesh leg = surface_of(cubes_at({{0, 0, 0}}));
    leg.vertices = Vec4(0.25, 1, 0.25, 0).asDiagonal() * leg.vertices;
    scratch.write("a.obj", obj_of(joined(surface_of(ell_model()), leg, {0.25, -1, 0.25, 0})));
    const Scene scene = load_scene(scratch / "a.obj");
    ASSERT_GT(std::ranges::count(scene.start.bodies[0].pieces[0].solid->finest().tags, 0.0,
                                 &CutMesh::Tag::volume),
              0);
    const auto hash = scratch.choron("run a.obj --steps 2 --save a.toml --record a.chrec --json")
                          .json()["state_hash"];
    for (const std::string file : {"a.toml", "a.chrec"})
        EXPECT_EQ(scratch.choron("info --json " + file).json()["state_hash"], hash);
}

TEST_F(UntidyModels, ASheetIsRefusedWithNoAdviceOfAnOption) {
    EXPECT_THAT(refusal_of("a.obj", "v 0 0 0\nv 1 0 0.2\nv 1 1 0.2\nv 0 1 0\nf 1 2 3 4"),
                AllOf(HasSubstr("encloses nothing"), Not(HasSubstr("merge"))));
}

// Four bars through one centre: each has the volume 3, and all share a unit tesseract.
TEST_F(UntidyModels, AStarKeepsItsVolumeAndItsTips) {
    SurfaceMesh star;
    for (int axis = 0; axis < 4; ++axis) {
        SurfaceMesh bar = tesseract(Vec4::Ones() + 2.0 * Vec4::Unit(axis));
        for (Tetrahedron& facet : bar.elements) {
            for (int& vertex : facet) vertex += star.vertex_count();
            star.elements.push_back(facet);
        }
        star.vertices.conservativeResize(4, star.vertex_count() + bar.vertex_count());
        star.vertices.rightCols(bar.vertex_count()) = bar.vertices;
    }
    const SolidMesh solid = fill_star(star).value_or(SolidMesh());
    EXPECT_NEAR(volume(solid), 9.0, 0.2);
    EXPECT_NEAR(solid.vertices.colwise().norm().maxCoeff(), std::sqrt(3.0), 1e-3);
}

// A unit cube, a pyramid of height 1 on it, and half a cube beside it.
TEST_F(UntidyModels, HexahedraPyramidsAndWedgesAreReadInEveryEncoding) {
    for (const char* name : {"text.vtu", "zlib.vtu", "base64.vtu"}) {
        const std::string text = input(std::string("vtu/") + name);
        EXPECT_NEAR(volume_of(name, text), 1.0 + 1.0 / 3.0 + 0.5, 1e-9) << name;
        EXPECT_THAT(refusal_of(name, text.substr(0, text.size() * 3 / 4)), HasSubstr("cut off"));
    }
    EXPECT_NEAR(volume_of("a.vtp", input("vtu/raw-strip.vtp")), 1.0 / 6.0, 1e-9);
}

TEST_F(UntidyModels, NeighbouringHexahedraAgreeHoweverTheyAreNumbered) {
    std::mt19937 random(24);
    for (int round = 0; round < 20; ++round) {
        std::vector<int> number = indices(27);
        std::ranges::shuffle(number, random);
        ModelFile model{std::vector<Vec4>(27)};
        for (int i = 0; i < 27; ++i)
            model.vertices[number[i]] = Eigen::Vector4i(i % 3, i / 3 % 3, i / 9, 0).cast<double>();
        for (const int first : {0, 1, 3, 4, 9, 10, 12, 13})
            model.add_cell(
                3, 8,
                pick_out(number, std::array{first, first + 1, first + 4, first + 3, first + 9,
                                            first + 10, first + 13, first + 12}),
                {});
        const TetMesh mesh{to_points(model.vertices), model.tetrahedra};
        EXPECT_EQ(outer_facets(mesh).elements.size(), 48);
        EXPECT_NEAR(volume(mesh), 8.0, 1e-12);
    }
}

// The corners 0, 2 x, 3 y and 4 z lie on a point, on a curve, on a surface and in a volume.
TEST_F(UntidyModels, GmshNodesMayHaveParametersInEveryVersion) {
    for (const std::string version : {"2.2", "4.0", "4.1"})
        EXPECT_NEAR(volume_of("a.msh", input("gmsh/parametric-" + version + ".msh")), 4.0, 1e-9)
            << version;
}

TEST_F(UntidyModels, QuantisedGltfIsScaledAsItsAccessorSays) {
    EXPECT_NEAR(volume_of("a.gltf", input("gltf/quantised.gltf")), 4.0, 1e-6);
}

TEST_F(UntidyModels, GltfMayNameItsFilesWithPercentEncodingOrWithout) {
    nlohmann::json file = nlohmann::json::parse(input("gltf/quantised.gltf"));
    const std::string data = file["buffers"][0]["uri"];
    for (const auto& [name, uri] :
         {std::pair("a b+é.bin", "a%20b+%C3%a9.bin"), std::pair("10% less%", "10% less%"),
          std::pair("c%20d.bin", "c%20d.bin")}) {
        scratch.write(name, from_base64(data.substr(data.find(',') + 1)));
        file["buffers"][0]["uri"] = uri;
        EXPECT_NEAR(volume_of("a.gltf", file.dump()), 4.0, 1e-6) << uri;
    }
    scratch.write("my map.png", "picture");
    file["images"][0]["uri"] = "my%20map.png";
    EXPECT_THAT(plain_gltf(file.dump(), scratch / "a.gltf"), HasSubstr("my map.png"));
}

TEST_F(UntidyModels, AFileReachesOnlyTheImporterThatItsEndingNames) {
    const std::string collada =
        R"(<COLLADA version="1.4.1"><asset><unit meter="2"/></asset><library_geometries><geometry id="g"><mesh>
        <source id="p"><float_array id="a" count="12">0 0 0 1 0 0 0 1 0 0 0 3</float_array><technique_common><accessor source="#a" count="4" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles count="4"><input semantic="VERTEX" source="#v" offset="0"/><p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles>
        </mesh></geometry></library_geometries><library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)";
    EXPECT_NEAR(volume_of("a.DAE", collada), 4.0, 1e-6);
    for (const char* name : {"a.fbx", "a.3mf", "a.gltf"}) {
        for (const std::string& text : {collada, obj_of(surface_of(ell_model()))})
            EXPECT_THAT(refusal_of(name, text), HasSubstr("not"));
    }
}

TEST_F(UntidyModels, AnUnknownEndingGetsTheListOfFormats) {
    scratch.write("a.blend", "BLENDER-v304");
    EXPECT_THAT(scratch.choron("info a.blend").err,
                AllOf(HasSubstr(".obj, .stl"), HasSubstr(".vtu"), Not(HasSubstr("TOML"))));
}

TEST_F(UntidyModels, ARowOfUnitsUnderAHeadingIsTakenAsPartOfIt) {
    const std::array columns{CsvColumn{"depth", "m", true}, CsvColumn{"force", "N", true}};
    EXPECT_THAT(parse_csv("depth,force\nmm,[kN]\n5,2\n", "a.csv", columns).at(0).cells,
                ElementsAre(0.005, 2000.0));
    EXPECT_THAT(parse_csv("depth (mm),force\n,N\n5,2\n", "a.csv", columns).at(0).cells,
                ElementsAre(0.005, 2.0));
    EXPECT_THAT(error_of([&] { parse_csv("depth,force\nin,N\n5,2\n", "a.csv", columns); }),
                HasSubstr("a.csv:2: depth is in"));
}

}  // namespace
}  // namespace choron::test
