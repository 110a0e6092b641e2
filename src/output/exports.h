#pragma once

#include <filesystem>
#include <memory>

#include "output/job.h"
#include "recording/footage.h"

// The exports that need no OpenGL. docs/recordings.md lists their columns.

namespace choron {

/// A CSV row for each vertex at each step, and one for each body.
std::unique_ptr<Job> export_vertices(std::unique_ptr<Footage> footage, StepRange steps,
                                     const std::filesystem::path& output);
std::unique_ptr<Job> export_totals(std::unique_ptr<Footage> footage, StepRange steps,
                                   const std::filesystem::path& output);

/// A mesh file for each step if the name `is_numbered`, and otherwise one of the range's end.
std::unique_ptr<Job> export_slices(std::unique_ptr<Footage> footage, StepRange steps,
                                   const std::filesystem::path& output);

/// A .chrec file.
std::unique_ptr<Job> export_recording(const Recording& recording,
                                      const std::filesystem::path& output);

}  // namespace choron
