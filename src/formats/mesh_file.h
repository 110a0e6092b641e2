#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "formats/model_file.h"
#include "geometry/budgeted_mesh.h"

// Mesh files of every format, each known by its ending.

namespace choron {

inline constexpr std::array<std::string_view, 21> kMeshEndings{
    ".chmesh", ".off", ".4off", ".g4tf", ".g4b", ".obj",  ".stl", ".ply", ".gltf", ".glb", ".fbx",
    ".dae",    ".3mf", ".node", ".ele",  ".msh", ".mesh", ".veg", ".vtk", ".vtu",  ".vtp"};

inline constexpr std::array<std::string_view, 4> kWrittenMeshEndings{".chmesh", ".off", ".4off",
                                                                     ".g4tf"};

bool is_mesh_file(const std::filesystem::path& path);

/// A 3D model, the boundary of a 4D solid, or its pentachora. None is oriented yet.
using MeshFile = std::variant<ModelFile, SurfaceMesh, BudgetedMesh>;

MeshFile read_mesh_file(const std::filesystem::path& path);

/// The bytes of a file with this name. All formats but our own hold only the boundary.
std::string format_mesh_file(const BudgetedMesh& solid, const std::filesystem::path& name);

}  // namespace choron
