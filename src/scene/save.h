#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "bodies/state.h"
#include "snapshot/view.h"

namespace choron {

/// The file beside a saved scene that holds its bodies.
std::filesystem::path bodies_file_of(std::filesystem::path scene);

/// Those that killed saves have left beside it. The scene may name one of them.
std::vector<std::filesystem::path> interim_bodies_files_of(const std::filesystem::path& scene);

/// Writes a scene that starts where this state is now, and its bodies' file. Hands and scalpels let
/// go, and what could be undone no longer can. Whenever it is stopped, the scene is the old one
/// with the old bodies, or the new one with the new.
void save_as_scene(const std::filesystem::path& path, const State& state, const View& view,
                   const Display& display = {}, std::span<const Bookmark> bookmarks = {});

}  // namespace choron
