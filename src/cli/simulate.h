#pragma once

#include <string>
#include <vector>

#include "recording/recorder.h"
#include "scene/simulation.h"

namespace choron::cli {

/// Takes the steps, and returns the wall time of each. Progress shows on a terminal, and steps
/// that were rolled back are reported on standard error. A recorder, if there is one, gets each
/// step.
std::vector<double> simulate(Simulation& simulation, int steps, const std::string& source,
                             Recorder* recorder = nullptr);

}  // namespace choron::cli
