#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/reading/body_reader.h"
#include "scene/reading/table.h"
#include "scene/scene.h"

namespace choron {

/// A scene file that has been read and checked, before its bodies are meshed.
struct SceneSpec {
    Scene scene;
    std::vector<BodySpec> bodies;
    std::vector<Table> joints;  ///< they can be read only once there are bodies to join
};

/// Reads a [world] table.
Settings read_world(const Table& table);

/// Reads the format of docs/scenes.md.
SceneSpec read_scene(std::string_view text, const std::string& file,
                     const ShapeReader& shape_of = {});

}  // namespace choron
