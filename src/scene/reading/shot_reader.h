#pragma once

#include <span>

#include "scene/body_spec.h"
#include "scene/reading/table.h"
#include "snapshot/film.h"

namespace choron {

/// Reads a scene file's [[shot]] tables, whose captions may name these bodies.
Film read_film(const Table& file, std::span<const BodySpec> bodies);

}  // namespace choron
