#pragma once

#include <optional>

#include "formats/model_file.h"
#include "geometry/paint.h"

namespace choron {

/// The colours of a file's polygons, whose vertices are now at x. Empty if it is all one grey,
/// which is what programs write for a model that was never painted.
std::optional<Paint> paint_of(const ModelFile& file, const Points& x);

}  // namespace choron
