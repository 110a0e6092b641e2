#include "fuzz/parsers.h"

#include <algorithm>
#include <cstdlib>

#include "analysis/poke_file.h"
#include "archive/body_file.h"
#include "document/scene_text.h"
#include "editing/edit_file.h"
#include "formats/gltf.h"
#include "formats/mesh_file.h"
#include "recording/frame_source.h"
#include "recording/recording_file.h"
#include "scene/import.h"
#include "scene/material_file.h"
#include "scene/reading/scene_reader.h"
#include "support/program.h"
#include "world/measures.h"

#ifdef CHORON_HAS_GRAPHICS
#include "app/preferences.h"
#endif

namespace choron::test {
namespace {

using Path = std::filesystem::path;

/// Meshing or measuring more than this would leave the fuzzer few tries.
constexpr int kFewElements = 400;

/// Filling a surface is slow, and is no parsing. All else goes on to become a solid.
void use_mesh(const Path& path) {
    const MeshFile file = read_mesh_file(path);
    const auto* model = std::get_if<ModelFile>(&file);
    if (std::holds_alternative<BudgetedMesh>(file) ||
        (model != nullptr && !model->tetrahedra.empty()))
        import_mesh(path, {.lift = {.layers = 1}});
}

/// The input holds both of TetGen's files, with a form feed between them.
void use_tetgen(const Path& path) {
    const std::string both = read_file(path);
    const std::size_t end = std::min(both.find('\f'), both.size());
    write_file(Path(path).replace_extension(".ele"), both.substr(std::min(end + 1, both.size())));
    write_file(path, both.substr(0, end));
    use_mesh(path);
}

void use_materials(const Path& path) {
    const Path model = Path(path).replace_extension(".obj");
    write_file(model, "mtllib input.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3");
    use_mesh(model);
}

void use_scene(const Path& path) {
    SceneText text(read_file(path), path);
    const SceneSpec spec = read_scene(read_file(path), path);
    for (SceneText::Entry* body : text.list("body")) {
        body->table.erase("material");
        body->table.set("look.finish", "'stone'");
    }
    if (text.list("body").size() != spec.bodies.size()) std::abort();
    Table::parse(text.text(), path);
    spec.scene.view_at(0.5);
    for (const BodySpec& body : spec.bodies) {
        if (body.shape.elements <= kFewElements && body.shape.budget == 0) make_body(body);
    }
}

void use_body(const Body& body) {
    const State alone{.bodies = {body}};
    measure(body);
    max_penetration(alone);
    slice(take_snapshot(alone), Frame());
}

void use_bodies(const Path& path) {
    const BodyFile file(path);
    for (int i = 0; i < file.size(); ++i) use_body(file.read(i));
}

void use_recording(const Path& path) {
    const Recording recording = open_recording(path).recording;
    const std::unique_ptr<FrameSource> source = FrameSource::of(recording);
    source->still(0.45 * recording.duration());
    for (const Body& body : source->recorded(recording.last_step()).state.bodies) use_body(body);
}

void use_edits(const Path& path) {
    static const Original original = original_of(
        open_recording(project_file("tests/fixtures/recording-version-5.chrec")).recording);
    EditFile::parse(read_file(path), path, original);
}

constexpr std::array kParsers{
    Parser{"chmesh", ".chmesh", use_mesh},
    Parser{"off", ".off", use_mesh},
    Parser{"g4tf", ".g4tf", use_mesh},
    Parser{"g4b", ".g4b", use_mesh},
    Parser{"obj", ".obj", use_mesh},
    Parser{"stl", ".stl", use_mesh},
    Parser{"ply", ".ply", use_mesh},
    Parser{"gmsh", ".msh", use_mesh},
    Parser{"medit", ".mesh", use_mesh},
    Parser{"vega", ".veg", use_mesh},
    Parser{"vtk", ".vtk", use_mesh},
    Parser{"vtu", ".vtu", use_mesh},
    Parser{"gltf", ".gltf", [](const Path& path) { plain_gltf(read_file(path), path); }},
    Parser{"mtl", ".mtl", use_materials},
    Parser{"tetgen", ".node", use_tetgen},
    Parser{"pokes", ".csv", [](const Path& path) { parse_pokes(read_file(path), path); }},
    Parser{"material", ".toml", [](const Path& path) { load_material(path); }},
    Parser{"scene", ".toml", use_scene},
    Parser{"edits", ".toml", use_edits},
#ifdef CHORON_HAS_GRAPHICS
    Parser{"settings", ".toml", [](const Path& path) { parse_preferences(read_file(path), path); }},
#endif
    Parser{"bodies", ".chbody", use_bodies},
    Parser{"recording", ".chrec", use_recording},
};

}  // namespace

std::span<const Parser> parsers() {
    return kParsers;
}

std::string feed(const Parser& parser, std::string_view bytes) {
    static const Scratch scratch;
    const Path path = scratch.write("input" + std::string(parser.ending), bytes);
    try {
        parser.use(path);
        return "";
    } catch (const Error& error) {
        return error.what();
    }
}

}  // namespace choron::test
