#pragma once

#include <string>
#include <vector>

#include "scene/simulation.h"

namespace choron::cli {

/// Takes the steps, and returns the wall time of each. Progress shows on a terminal, and steps
/// that were rolled back are reported on standard error.
std::vector<double> simulate(Simulation& simulation, int steps, const std::string& source);

}  // namespace choron::cli
