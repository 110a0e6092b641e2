#pragma once

#include "scene/body_spec.h"
#include "scene/reading/table.h"

namespace choron {

/// Stands in for `read_shape`, for a caller that knows some shapes already. It is told which body's
/// this one is.
using ShapeReader = std::function<ShapeSpec(const Table& shape, int body)>;

/// Reads a [[body]] table. Its index among the bodies chooses its default name and colour.
BodySpec read_body(const Table& table, int index, const ShapeReader& shape_of = {});

/// As that body spells it.
std::string read_name_of_body(const Value& value, std::span<const BodySpec> bodies);

}  // namespace choron
