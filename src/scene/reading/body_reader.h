#pragma once

#include "scene/body_spec.h"
#include "scene/reading/table.h"

namespace choron {

/// Reads a [[body]] table. Its index among the bodies chooses its default name and colour.
BodySpec read_body(const Table& table, int index);

}  // namespace choron
