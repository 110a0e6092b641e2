#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "scene/reading/table.h"
#include "scene/scene.h"

namespace choron {

/// Those that give a view, in [view] or in a keyframe, a bookmark or a shot.
inline constexpr std::array<std::string_view, 5> kViewKeys{"normal", "offset", "rotation", "pivot",
                                                           "camera"};

/// Throws at a key that is neither among these nor a view's.
void allow_view_and(const Table& table, std::vector<std::string_view> keys);

/// The table's `rotation`: a list of { plane, degrees }.
std::vector<Turn> read_turns(const Table& owner);

/// Sets the scene's view and keyframes from the whole file's table. Those before the first camera
/// are left without one.
void read_views(const Table& file, Scene& scene);

/// A shot's view and keyframes, which start from the file's [view]. None if it has neither.
Keyframes read_shot_views(const Table& file, const Table& shot);

/// The table's `overlay`: a name, or a list of them.
Overlays read_overlays(const Table& owner);

}  // namespace choron
