#include "scene/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "base/embedded.h"
#include "base/files.h"
#include "base/notices.h"
#include "base/text.h"
#include "bodies/joining.h"
#include "formats/mesh_file.h"
#include "scene/reading/joint_reader.h"
#include "scene/reading/scene_reader.h"
#include "scene/reading/shape_reader.h"
#include "scene/stance.h"
#include "world/world.h"

namespace choron {

std::span<const EmbeddedFile> built_in_scene_files();

namespace {

/// The mesh file, stretched along each axis to fill the old shape's bounding box.
ShapeSpec fitted_to(const ShapeSpec& old, const std::string& file, ImportOptions options) {
    if (old.make_sheet)
        throw Error(old.place,
                    "--mesh cannot replace this shape: a sheet has no thickness to fill");
    if (old.saved) throw Error(old.place, "--mesh cannot replace a saved body");
    if (!options.elements)
        options.elements = old.budget > 0 ? old.budget : static_cast<int>(old.elements);
    ShapeSpec shape = imported_shape(file, options);
    shape.paint = nullptr;
    shape.make_mesh = [make_old = old.make_mesh, make_new = shape.make_mesh] {
        const Box target = Box::around(make_old().vertices);
        SolidMesh mesh = make_new();
        const Box box = Box::around(mesh.vertices);
        for (auto x : mesh.vertices.colwise()) {
            x = target.min + (x - box.min).cwiseQuotient(box.size()).cwiseProduct(target.size());
        }
        return mesh;
    };
    return shape;
}

/// If any keyframe has a camera, those before it get the one that is fitted to the scene.
void complete_cameras(Scene& scene) {
    const auto complete = [&](Keyframes& keyframes) {
        if (keyframes.empty() || keyframes.front().camera || !keyframes.back().camera) return;
        const Camera fitted = steady_camera_for(scene.view, take_snapshot(scene.start));
        for (Keyframe& key : keyframes) key.camera = key.camera.value_or(fitted);
    };
    complete(scene.keyframes);
    for (Shot& shot : scene.film.shots) complete(shot.keyframes);
}

ShapeSpec& first_shape(SceneSpec& spec) {
    if (spec.bodies.empty()) throw Error({spec.scene.source}, "the scene has no body");
    return spec.bodies.front().shape;
}

Scene build(SceneSpec spec, const LoadOptions& options) {
    if (!options.mesh.empty())
        first_shape(spec) = fitted_to(first_shape(spec), options.mesh, options.import);
    std::vector<Body> bodies(spec.bodies.size());
    std::ranges::transform(spec.bodies, bodies.begin(), make_body);
    return assemble(spec, std::move(bodies));
}

SceneSpec scene_round_mesh(const std::string& file, LoadOptions options) {
    options.import.use = ImportOptions::Use::kAlone;
    BodySpec body{.name = std::filesystem::path(file).stem().string(),
                  .shape = imported_shape(file, options.import),
                  .look = default_look(0)};
    if (body.shape.paint) body.look.pattern = Pattern::kModel;
    const Stance stance = stance_of(body.shape, !options.keep_coordinates);
    body.material.young = stance.young;

    SceneSpec spec{.scene = {.source = file}};
    if (options.keep_coordinates) {
        spec.scene.start.settings.floor = -stance.position.y();
    } else {
        body.placement = {stance.rotation, stance.position};
    }
    spec.bodies.push_back(std::move(body));
    return spec;
}

SceneSpec read_source(const std::string& source) {
    if (is_built_in(source)) return read_scene(built_in_scene_text(source), lowercase(source));
    return read_scene(read_file(source), source);
}

}  // namespace

bool is_built_in(const std::string& source) {
    std::error_code unreadable;
    return !std::filesystem::is_regular_file(source, unreadable) &&
           source.find_first_of("./") == std::string::npos;
}

Scene assemble(const SceneSpec& spec, std::vector<Body> bodies) {
    Scene scene = spec.scene;
    State& start = scene.start;
    start.bodies = std::move(bodies);
    for (Body& body : start.bodies) body.id = start.next_body_id++;
    for (const Table& joint : spec.joints) start.joints.push_back(read_joint(joint, start));
    follow_matter(start);
    try {
        check_solver_limits(start);
    } catch (const Error& error) {
        throw Error({scene.source}, error.what());
    }
    complete_cameras(scene);
    Listener::tell_stage("");
    return scene;
}

Scene load_scene(const std::string& source, const LoadOptions& options) {
    return build(is_mesh_file(source) ? scene_round_mesh(source, options) : read_source(source),
                 options);
}

BudgetedMesh load_mesh(const std::string& source, ImportOptions options) {
    options.use = ImportOptions::Use::kConverted;
    if (is_mesh_file(source)) {
        BudgetedMesh solid = import_mesh(source, options);
        Listener::tell_stage("");
        return solid;
    }
    SceneSpec spec = read_source(source);
    const ShapeSpec& shape = first_shape(spec);
    if (!shape.make_mesh) throw Error(shape.place, "a sheet or a saved body has no mesh file");
    return shape.meshed();
}

Scene parse_scene(std::string_view text, const std::string& file, const LoadOptions& options) {
    return build(read_scene(text, file), options);
}

std::vector<std::string_view> built_in_scene_names() {
    return stems_of(built_in_scene_files());
}

std::string_view built_in_scene_text(std::string_view name) {
    const std::vector<std::string_view> names = built_in_scene_names();
    if (const auto index = find_name(name, names)) return built_in_scene_files()[*index].bytes;
    throw Error({std::string(name)},
                fmt::format("no such file, and {}", unknown_name("built-in scene", name, names)));
}

Scene built_in_scene_outline(std::string_view name) {
    return read_scene(built_in_scene_text(name), std::string(name)).scene;
}

}  // namespace choron
