#pragma once

#include <vector>

#include "scene/reading/table.h"
#include "scene/scene.h"

namespace choron {

/// Reads one [[event]] table: an event for each tool that it names, in the file's order. The knife
/// and the guillotine work in the scene's view.
std::vector<Event> read_events(const Table& table, const View& view);

}  // namespace choron
