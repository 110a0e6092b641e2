#pragma once

#include "materials/material.h"
#include "scene/reading/table.h"

namespace choron {

inline constexpr int kMaterialVersion = 1;

/// Reads a `material`: a name, a file's path, or a table. What a table does not give stays as it
/// is in its `from`, or else in `material`.
Material read_material(const Value& value, const Material& material);

Material read_material_file(const Table& file);

/// Why a Poisson's ratio of 1/3 or more is refused.
inline constexpr std::string_view kPoissonLimit =
    "must be below 1/3: a 4D solid narrows in three directions, so at 1/3 it is already "
    "incompressible";

}  // namespace choron
