#pragma once

#include <vector>

#include "geometry/cutting/cut.h"

namespace choron {

/// The connected parts, with their sides of this cut. The one with most elements is first.
std::vector<Fragment> separate(Fragment whole, int cut);

}  // namespace choron
