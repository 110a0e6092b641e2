#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/import.h"
#include "scene/scene.h"

namespace choron {

/// What the window opens when it is given no scene.
inline constexpr std::string_view kDefaultScene = "jelly";

struct LoadOptions {
    /// A mesh file to stand in for the scene's first shape, fitted to its bounding box.
    std::string mesh;

    /// Whether a mesh file that is loaded as a scene stays where its coordinates put it, with the
    /// floor brought to it. Otherwise it is set down on a floor at the origin.
    bool keep_coordinates = false;

    /// For either kind of mesh file.
    ImportOptions import;
};

/// Loads a scene file, a mesh file or a built-in scene. Throws `Error` for any bad input.
Scene load_scene(const std::string& source, const LoadOptions& options = {});

/// Whether a source is to be taken for the name of a built-in scene, and not of a file.
bool is_built_in(const std::string& source);

struct SceneSpec;

/// Puts in the bodies that have been made for it, numbers them from 0, and joins them.
Scene assemble(const SceneSpec& spec, std::vector<Body> bodies);

/// The solid of a mesh file, or a scene's first shape.
BudgetedMesh load_mesh(const std::string& source, ImportOptions options);

/// Reads scene text. Messages name `file`, and paths in the text are relative to it.
Scene parse_scene(std::string_view text, const std::string& file, const LoadOptions& options = {});

/// In alphabetical order.
std::vector<std::string_view> built_in_scene_names();

/// Throws if there is no such scene.
std::string_view built_in_scene_text(std::string_view name);

/// The scene without its bodies, and so without the cost of meshing them.
Scene built_in_scene_outline(std::string_view name);

}  // namespace choron
