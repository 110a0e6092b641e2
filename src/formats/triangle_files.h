#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "geometry/triangle_mesh.h"

namespace choron {

inline constexpr std::array<std::string_view, 3> kTriangleFileEndings{".obj", ".stl", ".ply"};

/// The bytes of a file with this name, in the format that its ending stands for. OBJ and PLY are
/// text that keeps every digit. STL is binary, and has only floats.
std::string format_triangles(const TriangleMesh& mesh, const std::filesystem::path& name);

}  // namespace choron
