#pragma once

#include <span>

#include "scene/body_spec.h"
#include "scene/lesson.h"
#include "scene/reading/table.h"

namespace choron {

/// Reads a [lesson] table, whose goals may name these bodies.
Lesson read_lesson(const Table& table, std::span<const BodySpec> bodies);

}  // namespace choron
