#pragma once

#include <filesystem>
#include <optional>

#include "scene/body_spec.h"
#include "scene/reading/table.h"

namespace choron {

/// Reads a body's `shape` table.
ShapeSpec read_shape(const Table& table);

/// Whether the path has the ending of a mesh format.
bool is_mesh_file(const std::filesystem::path& path);

struct MeshFileOptions {
    std::optional<int> elements;
    double scale = 1.0;
};

ShapeSpec read_mesh_file(const std::filesystem::path& path, const MeshFileOptions& options);

/// Throws if that is more elements than a scene may hold.
void check_element_limit(double elements, const Place& place);

}  // namespace choron
