#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "recording/frame_source.h"
#include "recording/recorder.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {

/// A scene of 24 elements that tumbles in free space, for tests that need many steps or files.
inline constexpr std::string_view kTinyScene =
    "[world]\nfloor = false\ngravity = [0, 0, 0, 0]\n"
    "[[body]]\nshape = { type = 'box', cells = [1, 1, 1, 1] }\nspin = { xy = 1, zw = 0.3 }\n";

/// Runs the scene into a file, and returns the live state at every step. `before_step` may send
/// commands, as a person would.
std::vector<State> record(const Scene& scene, int steps, const std::filesystem::path& file,
                          const std::function<void(State&)>& before_step = {});

/// Expects the same bodies, pieces and topology, and returns the largest error of any position.
double compare_states(const State& played, const State& live);

}  // namespace choron::test
