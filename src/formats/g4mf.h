#pragma once

#include <filesystem>
#include <string>

#include "geometry/mesh.h"

// G4MF, a draft format like glTF for any dimension: github.com/godot-dimensions/g4mf.

namespace choron {

/// The boundaries of a .g4tf or .g4b file's meshes, and of the files that it instances, each where
/// its nodes put it.
SurfaceMesh read_g4mf(const std::filesystem::path& path);

/// One mesh, with its data embedded. Coordinates keep every bit.
std::string format_g4tf(const SurfaceMesh& boundary);

}  // namespace choron
