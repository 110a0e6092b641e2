#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "base/error.h"
#include "geometry/budgeted_mesh.h"
#include "meshing/lift.h"

namespace choron {

/// What a detailed model is simulated with, unless it is asked for another number.
inline constexpr int kUsualBudget = 16'000;

/// How a mesh file becomes a solid. docs/meshes.md explains each.
struct ImportOptions {
    /// This decides what happens when no number of elements is asked for.
    enum class Use : std::uint8_t {
        kInScene,    ///< a volume mesh stays as it is, and a boundary is meshed finely enough
        kAlone,      ///< the same, but a large volume mesh gets the usual budget
        kConverted,  ///< as in a scene, but a 4D boundary is not refined
    };

    Use use = Use::kInScene;
    std::optional<int> elements;
    double scale = 1.0;
    std::optional<double> size;  ///< in place of a scale: its longest side
    bool has_z_up = false;
    bool merges = false;  ///< without a notice
    Lift lift;

    bool operator==(const ImportOptions&) const = default;
};

/// Throws `Error` if the file gives no solid. Its stages and warnings go to the `Listener`.
BudgetedMesh import_mesh(const std::filesystem::path& path, const ImportOptions& options);

/// Throws unless the solver's floats have the range for a shape of this size.
void check_size(const Points& vertices, const Place& place);

}  // namespace choron
