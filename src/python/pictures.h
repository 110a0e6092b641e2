#pragma once

#include <choron/choron.h>

// What the Python module has beyond the library. Without OpenGL in the build, both throw.

namespace choron::api {

/// Red, green and blue, row by row from the top. `keys` may hold a scene's `view` and `display`.
std::vector<std::array<std::uint8_t, 3>> picture_of(const World& world, int width, int height,
                                                    std::string_view keys);

/// A film or a web page, by the output's ending. Returns a warning if the recording is not whole,
/// or else nothing.
std::string render_recording(const std::string& recording, const std::string& output, int width,
                             int height);

}  // namespace choron::api
