// Every 3D format, on the tetrahedron with its corners at 0, 2 x, 3 y and 4 z. Its volume is 4.

#include <algorithm>
#include <bit>
#include <map>
#include <regex>

#include "base/text.h"
#include "formats/mesh_file.h"
#include "support/models.h"

namespace choron::test {
namespace {

constexpr std::array<double, 12> kCorners{0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 4};
constexpr std::array kFaces{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};

template <class Stored, class Values = std::initializer_list<double>>
std::string bytes_of(const Values& values, std::endian order = std::endian::little) {
    std::string bytes;
    for (const auto value : values) {
        auto own = std::bit_cast<std::array<char, sizeof(Stored)>>(static_cast<Stored>(value));
        if (order != std::endian::native) std::ranges::reverse(own);
        bytes.append(own.data(), own.size());
    }
    return bytes;
}

std::span<const double> corner_at(std::size_t i) {
    return std::span(kCorners).subspan(3 * i, 3);
}

std::string text_stl() {
    std::string text = "solid a vertex\n";
    for (std::size_t i = 0; i < kFaces.size(); ++i) {
        const auto x = corner_at(kFaces[i]);
        text += fmt::format("{}vertex {} {} {}\n{}",
                            i % 3 == 0 ? "facet normal 0 0 0\nouter loop\n" : "", x[0], x[1], x[2],
                            i % 3 == 2 ? "endloop\nendfacet\n" : "");
    }
    return text + "endsolid\n";
}

std::map<std::string, std::string> text_files() {
    return {
        {"a.obj",
         "o a\nv 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4 1 0 0\nvn 0 0 1\nf 1 3 2\nf 1/1 2/1 4/1\nf 1//1 "
         "4//1 3//1\nf -3 -2 -1\n"},
        {"a.stl", text_stl()},
        {"a.off",
         "COFF\n4 4 6\n0 0 0 1 0 0 1\n2 0 0 1 0 0 1\n0 3 0 1 0 0 1\n0 0 4 1 0 0 1\n3 0 1 2\n3 0 1 "
         "3 255 0 0\n3 0 3 2\n3 1 2 3\n"},
        {"a.ply",
         "ply\nformat ascii 1.0\ncomment element vertex 9\nelement vertex 4\nproperty float "
         "z\nproperty uchar red\nproperty float x\nproperty float y\nelement face 4\nproperty list "
         "uchar int vertex_indices\nend_header\n0 9 0 0\n0 9 2 0\n0 9 0 3\n4 9 0 0\n3 0 2 1\n3 0 1 "
         "3\n3 0 3 2\n3 1 2 3\n"},
        {"two.msh",
         "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n4\n7 0 0 0\n3 2 0 0\n9 0 3 0\n5 0 0 "
         "4\n$EndNodes\n$Elements\n2\n1 15 2 0 1 7\n2 4 2 0 1 7 3 9 5\n$EndElements\n"},
        {"four.msh",
         "$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Other\n1 2\n$EndOther\n$Nodes\n2 4 3 9\n0 1 0 "
         "1\n7\n0 0 0\n3 1 0 3\n3\n9\n5\n2 0 0\n0 3 0\n0 0 4\n$EndNodes\n$Elements\n1 1 1 1\n3 1 4 "
         "1\n1 3 7 9 5\n$EndElements\n"},
        {"a.mesh",
         "MeshVersionFormatted 1\n Dimension\n 3\nVertices\n5\n9 9 9 0\n0 0 0 0\n2 0 0 0\n0 3 0 "
         "0\n0 0 4 0\nEdges\n1\n2 3 0\nTetrahedra\n1\n3 2 4 5 1\n"},
        {"a.veg",
         "*VERTICES\n4 3 0 0\n1 0 0 0\n2 2 0 0\n3 0 3 0\n4 0 0 4\n*ELEMENTS\nTET\n1 4 0\n1 1 2 3 "
         "4\n"},
        {"two.vtk",
         "# vtk DataFile Version 2.0\npoints\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 double\n0 "
         "0 0 2 0\n0 0 3 0 0 0 4\nCELLS 2 7\n1 0\n4 0 1 2 3\nCELL_TYPES 2\n1\n10\n"},
        {"five.vtk",
         "# vtk DataFile Version 5.1\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n0 0 0 2 "
         "0 0 0 3 0 0 0 4\nCELLS 2 4\nOFFSETS vtktypeint64\n0 4\nCONNECTIVITY vtktypeint64\n0 1 2 "
         "3\nCELL_TYPES 1\n10\n"},
    };
}

/// Half the size, under a node that doubles it.
std::string binary_gltf() {
    std::string json = R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[0]}],
        "nodes":[{"mesh":0,"scale":[2,2,2]}],"buffers":[{"byteLength":96}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
        "bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":48}],
        "accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
                     {"bufferView":1,"componentType":5125,"count":12,"type":"SCALAR"}]})";
    json.resize(1000, ' ');
    return "glTF" + bytes_of<int>({2, 1124, 1000}) + "JSON" + json + bytes_of<int>({96, 0x4E4942}) +
           bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1.5, 0, 0, 0, 2}) + bytes_of<int>(kFaces);
}

std::map<std::string, std::string> binary_files() {
    constexpr std::endian kBig = std::endian::big;
    std::string stl = fmt::format("{:80}", "solid, though binary") + bytes_of<int>({4});
    std::string ply =
        "ply\nformat binary_big_endian 1.0\nelement vertex 4\nproperty double x\nproperty double "
        "y\nproperty double z\nelement face 4\nproperty list uchar short vertex_index\nproperty "
        "list uchar float texcoord\nend_header\n" +
        bytes_of<double>(kCorners, kBig);
    std::string nodes;
    for (std::size_t i = 0; i < 4; ++i) {
        const auto face = std::span(kFaces).subspan(3 * i, 3);
        stl += bytes_of<float>({0, 0, 0});
        for (const int vertex : face) stl += bytes_of<float>(corner_at(vertex));
        stl += "  ";
        ply += bytes_of<char>({3}) + bytes_of<short>(face, kBig) + bytes_of<char>({1}) +
               bytes_of<float>({0.5});
        nodes += bytes_of<int>(std::array{i + 10}) + bytes_of<double>(corner_at(i));
    }
    const auto gmsh = [](const std::string& version, const std::string& points,
                         const std::string& cells) {
        return fmt::format(
            "$MeshFormat\n{} 1 "
            "8\n{}$EndMeshFormat\n$Nodes\n{}\n$EndNodes\n$Elements\n{}$EndElements",
            version, bytes_of<int>({1}), points, cells);
    };
    return {
        {"b.stl", stl},
        {"b.ply", ply},
        {"b.glb", binary_gltf()},
        {"b-two.msh",
         gmsh("2.2", "4\n" + nodes,
              "2\n" + bytes_of<int>({1, 1, 0, 1, 10, 11, 4, 1, 1, 2, 0, 10, 11, 12, 13}))},
        {"b-four.msh", gmsh("4.1",
                            bytes_of<long>({1, 4, 1, 4}) + bytes_of<int>({3, 1, 0}) +
                                bytes_of<long>({4, 1, 2, 3, 4}) + bytes_of<double>(kCorners),
                            bytes_of<long>({1, 1, 1, 1}) + bytes_of<int>({3, 1, 4}) +
                                bytes_of<long>({1, 1, 1, 2, 3, 4}))},
        {"b.vtk",
         "# vtk DataFile Version 3.0\nb\nBINARY\nDATASET UNSTRUCTURED_GRID\nPOINTS 4 float\n" +
             bytes_of<float>(kCorners, kBig) + "\nCELLS 1 5\n" +
             bytes_of<int>({4, 0, 1, 2, 3}, kBig) + "\nCELL_TYPES 1\n" + bytes_of<int>({10}, kBig)},
    };
}

std::map<std::string, std::string> all_files() {
    auto files = text_files();
    files.merge(binary_files());
    return files;
}

std::string replaced(const std::string& text, const std::string& pattern, const std::string& with) {
    return std::regex_replace(text, std::regex(pattern), with);
}

using ModelFiles = Importing;

TEST_F(ModelFiles, EveryFormatGivesTheSameSolid) {
    for (const auto& [name, text] : all_files()) {
        const SolidMesh mesh = import(name, text).mesh;
        EXPECT_NEAR(volume(mesh), 4.0, 1e-12) << name;
        EXPECT_EQ(Box::around(mesh.vertices).max, Vec4(2, 3, 4, 0.5)) << name;
    }
    EXPECT_EQ(warnings, "");
}

TEST_F(ModelFiles, TextAsPeopleSaveItGivesTheSameSolid) {
    for (const auto& [name, text] : text_files()) {
        for (const std::string& variant :
             {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
              replaced(text, "\n", " \n\n  "), replaced(text, " ", "\t "),
              replaced(text, "\n$", ""), "\xEF\xBB\xBF" + text, "My model\n\n" + text,
              lowercase(text)}) {
            EXPECT_NEAR(volume_of(name, variant), 4.0, 1e-12) << variant;
        }
    }
    EXPECT_NEAR(volume_of("LOUD.OBJ", text_files()["a.obj"]), 4.0, 1e-12);
}

TEST_F(ModelFiles, TetGenCountsFromZeroOrOneAndNeedsBothItsFiles) {
    const std::string nodes = "4 3 1 0\n0 0 0 0 7\n1 2 0 0 7\n2 0 3 0 7\n3 0 0 4 7\n# the end";
    EXPECT_THAT(refusal_of("a.node", nodes), HasSubstr("a.ele is missing"));
    EXPECT_NEAR(volume_of("a.ele", "1 4 1\n0 0 1 2 3 9"), 4.0, 1e-12);
    EXPECT_THAT(refusal_of("a.ele", "1 4 0\n1 1 2 3 4"), HasSubstr("a.ele:2: vertex index 4"));
    EXPECT_NEAR(volume_of("a.node", "4 3\n1 0 0 0\n2 2 0 0\n3 0 3 0\n4 0 0 4"), 4.0, 1e-12);
    EXPECT_NEAR(volume_of("a.ELE", "1 10 0\n1 1 2 3 4 1 1 1 1 1 1"), 4.0, 1e-12);
}

TEST_F(ModelFiles, AFileThatIsCutOffIsRefusedOrHasLostNothing) {
    for (const auto& [name, text] : all_files()) {
        for (std::size_t length = 0; length < text.size(); length += 1 + text.size() / 400) {
            try {
                EXPECT_NEAR(volume_of(name, text.substr(0, length)), 4.0, 1e-12) << name << length;
            } catch (const Error& error) {
                EXPECT_THAT(error.what(), HasSubstr(name + ":"));
            }
        }
        EXPECT_THAT(refusal_of(name, text.substr(0, text.size() * 3 / 4)), HasSubstr("cut off"));
    }
}

TEST_F(ModelFiles, AFileOfAnotherKindIsRefused) {
    const std::string picture = "\x89PNG\r\n" + bytes_of<double>(kCorners) + "IEND";
    for (const std::string_view ending : kMeshEndings) {
        for (const std::string& text :
             {picture, std::string("<html>Not found</html>\n"), std::string()}) {
            EXPECT_THAT(refusal_of(fmt::format("x{}", ending), text),
                        testing::ContainsRegex("x[.][a-z34]+:.*(is not|expected|missing|cut off)"));
        }
    }
    EXPECT_THAT(refusal_of("a.stl", "version https://git-lfs.github.com/spec/v1\n"),
                HasSubstr("Git LFS"));
}

TEST_F(ModelFiles, AHeaderOfBillionsIsRefusedInLittleMemory) {
#ifdef __SANITIZE_ADDRESS__  // which reserves terabytes of addresses
    const std::string capped = "ASAN_OPTIONS=max_allocation_size_mb=1000 $CHORON info ";
#else
    const std::string capped = "ulimit -v 1000000; $CHORON info ";
#endif
    auto files = all_files();
    files["b.stl"].replace(80, 4, bytes_of<unsigned>({4e9}));
    scratch.write("a.ele", "");
    for (const auto& [name, text] : std::map<std::string, std::string>{
             {"b.stl", files["b.stl"]},
             {"a.off", "OFF\n4000000000 4 0\n"},
             {"a.4off", "4OFF\n4000000000 10 0 5\n"},
             {"a.node", "4000000000 3 0 0\n"},
             {"a.chmesh", "chmesh 1\nvertices 4000000000\n"},
             {"a.ply", replaced(files["a.ply"], "vertex 4", "vertex 4000000000")},
             {"a.msh", replaced(files["two.msh"], "Nodes\n4", "Nodes\n4000000000")},
             {"a.mesh", replaced(files["a.mesh"], "\n5\n", "\n4000000000\n")},
             {"a.veg", replaced(files["a.veg"], "4 3 0 0", "4000000000 3 0 0")},
             {"a.vtk", replaced(files["two.vtk"], "POINTS 4", "POINTS 4000000000")}}) {
        scratch.write(name, text);
        const Outcome outcome = scratch.shell(capped + name);
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.err, AllOf(StartsWith(name), HasSubstr("4000000000")));
    }
}

TEST_F(ModelFiles, AFaultIsNamedWithItsLine) {
    auto files = text_files();
    for (const auto& [name, pattern, with, message] : std::vector<std::array<std::string, 4>>{
             {"a.obj", "v 2 0", "v 2,5 0", "a.obj:3: expected a finite coordinate"},
             {"a.obj", "f 1 3 2", "f 0 3 2", "a.obj:7: vertex index 0 is out of range"},
             {"a.stl", "vertex 0 3", "vertex nan 3", "a.stl:5: expected a finite coordinate"},
             {"a.ply", "uchar red", "colour red", R"(a.ply:6: "colour" is not a type)"},
             {"two.msh", "2.2 0", "5.0 0", "two.msh:2: this is version 5"},
             {"two.msh", "3 2 0 0", "7 2 0 0", "two.msh:7: there are two vertices"},
             {"two.vtk", "\n10\n", "\n12\n", "two.vtk:13: an element with 8 corners lists 4"},
             {"a.mesh", "\n 3\n", "\n 2\n", "a.mesh:3: only a mesh of dimension 3"},
             {"a.veg", "4 0 0 4", "4 1 1 0", "a.veg: the mesh is flat"}}) {
        EXPECT_THAT(refusal_of(name, replaced(files[name], pattern, with)), HasSubstr(message));
    }
}

TEST_F(ModelFiles, AGltfThatRequiresAnExtensionIsReadOnlyIfItsShapeDoesNotNeedIt) {
    const auto requiring = [](std::string_view extension) {
        std::string glb = binary_gltf();
        std::string text = glb.substr(20, 1000);
        text.insert(1, fmt::format(R"("extensionsRequired":["{}"],)", extension));
        return std::pair(glb.replace(20, 1000, text, 0, 1000), text);
    };
    EXPECT_NEAR(volume_of("a.glb", requiring("KHR_materials_unlit").first), 4.0, 1e-12);
    for (const std::string extension : {"EXT_meshopt_compression", "X_bend"}) {
        const auto [binary, plain] = requiring(extension);
        const std::string cause = ": the file requires the extension \"" + extension;
        EXPECT_THAT(refusal_of("a.glb", binary), HasSubstr("a.glb" + cause));
        EXPECT_THAT(refusal_of("a.gltf", plain), HasSubstr("a.gltf" + cause));
    }
}

}  // namespace
}  // namespace choron::test
