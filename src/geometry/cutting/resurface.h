#pragma once

#include <vector>

#include "geometry/cutting/cut.h"
#include "geometry/cutting/vicinity.h"

namespace choron {

/// Gives cut matter its surface. That is the old one, but for the section's elements, the other
/// `changed` ones, and their neighbours whose walls have gained points.
void resurface(Matter& matter, const Matter& old, const Section& section, const Vicinity& vicinity,
               const std::vector<int>& changed);

}  // namespace choron
