#pragma once

#include <string>

#include "geometry/triangle_mesh.h"

namespace choron {

/// Wavefront OBJ text, with every coordinate's digits kept.
std::string format_obj(const TriangleMesh& mesh);

}  // namespace choron
