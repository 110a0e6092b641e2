#pragma once

#include "materials/material.h"
#include "scene/reading/table.h"

namespace choron {

/// What the table leaves out stays as it is in `material`.
Material read_material(const Table& table, Material material);

}  // namespace choron
