#pragma once

#include <filesystem>
#include <vector>

#include "physics/body.h"

// A .chbody file holds bodies exactly as they are: cut, bent, moving and pinned.

namespace choron {

void write_bodies(const std::filesystem::path& path, const std::vector<Body>& bodies);

/// Throws unless the file is whole.
std::vector<Body> read_bodies(const std::filesystem::path& path);

}  // namespace choron
