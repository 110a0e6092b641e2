#pragma once

#include <vector>

#include "scene/reading/table.h"
#include "scene/scene.h"

namespace choron {

/// The table's `rotation`: a list of { plane, degrees }.
std::vector<Turn> read_turns(const Table& owner);

/// Sets the scene's view and keyframes from the whole file's table. Those before the first camera
/// are left without one.
void read_views(const Table& file, Scene& scene);

}  // namespace choron
