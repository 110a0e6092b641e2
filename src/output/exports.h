#pragma once

#include <filesystem>
#include <memory>

#include "output/export_job.h"
#include "recording/frame_source.h"

// The exports that need no OpenGL. docs/recordings.md lists their columns.

namespace choron {

/// A CSV row for each vertex at each step, and one for each body.
std::unique_ptr<ExportJob> export_vertices(std::unique_ptr<FrameSource> source, StepRange steps,
                                           const std::filesystem::path& output);
std::unique_ptr<ExportJob> export_totals(std::unique_ptr<FrameSource> source, StepRange steps,
                                         const std::filesystem::path& output);

/// A mesh file for each step if the name `is_numbered`, and otherwise one of the range's end.
std::unique_ptr<ExportJob> export_slices(std::unique_ptr<FrameSource> source, StepRange steps,
                                         const std::filesystem::path& output);

/// The slice as one animated .glb, with a frame for each step or so many for each second of a film.
std::unique_ptr<ExportJob> export_gltf(std::unique_ptr<FrameSource> frames, StepRange steps,
                                       const std::filesystem::path& output);
std::unique_ptr<ExportJob> export_gltf(std::unique_ptr<FrameSource> frames, const Film& film,
                                       double fps, const std::filesystem::path& output);
inline constexpr double kGltfFilmRate = 30.0;

/// A .chrec file.
std::unique_ptr<ExportJob> export_recording(const Recording& recording,
                                            const std::filesystem::path& output);

}  // namespace choron
