#pragma once

#include <filesystem>
#include <optional>

#include "scene/body_spec.h"
#include "scene/import.h"
#include "scene/reading/table.h"

namespace choron {

/// Reads a body's `shape` table.
ShapeSpec read_shape(const Table& table);

/// Its key `elements`.
std::optional<int> read_elements(const Table& table);

ShapeSpec imported_shape(const std::filesystem::path& path, const ImportOptions& options);

ShapeSpec saved_shape(Body body);

/// Applies the table's `scale` to a shape that is given by coordinates.
ShapeSpec scaled(ShapeSpec shape, const Table& table);

/// Throws if that is more elements than a scene may hold, or than could fit in memory.
void check_element_limit(double elements, const Place& place);

}  // namespace choron
