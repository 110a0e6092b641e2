#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <vector>

#include "bodies/state.h"
#include "snapshot/view.h"

namespace choron {

/// The file beside a saved scene that holds its bodies.
std::filesystem::path bodies_file_of(std::filesystem::path scene);

/// Those that killed saves have left beside it. The scene may name one of them.
std::vector<std::filesystem::path> interim_bodies_files_of(const std::filesystem::path& scene);

/// The body as it is in a world that counts its steps from this one, and its bodies from 0.
Body counting_from(Body body, const State& state);

/// Writes a scene, and the file of its saved bodies if it has any. `text_naming` gives its text for
/// a name of that file. Whenever this is stopped, the scene is the old one with the old bodies, or
/// the new one with the new.
void write_scene(const std::filesystem::path& path, const std::vector<Body>& bodies,
                 const std::function<std::string(const std::string&)>& text_naming);

/// A scene whose bodies are all saved ones, in the state's order.
std::string saved_world_text(const State& state, const View& view, const Display& display,
                             std::span<const Bookmark> bookmarks, const std::string& bodies_file);

/// Writes a scene that starts exactly where this state is now. Hands and scalpels let go, and what
/// could be undone no longer can.
void save_as_scene(const std::filesystem::path& path, const State& state, const View& view,
                   const Display& display = {}, std::span<const Bookmark> bookmarks = {});

}  // namespace choron
