#pragma once

#include "formats/model_file.h"

namespace choron {

inline constexpr int kVtkStrip = 6;
inline constexpr int kVtkPolygon = 7;

/// By VTK's number for its type. Points and lines are left out.
void add_vtk_cell(long long type, std::span<const int> nodes, const Place& place, ModelFile& model);

}  // namespace choron
