#pragma once

#include <filesystem>
#include <memory>

#include "output/export_job.h"
#include "recording/frame_source.h"

namespace choron {

/// The most that a page may hold: bytes in its file, and vertices over all its frames, which a
/// browser must keep in memory.
struct PageLimits {
    double bytes = 50e6;
    double vertices = 12e6;
};

/// One HTML file that plays a film, and can slice it anew. It needs no OpenGL context. It keeps 30
/// frames of each simulated second, or as few as 5 if it must, and warns of that. If even those are
/// too many, the job throws.
std::unique_ptr<ExportJob> export_page(std::unique_ptr<FrameSource> frames, const Film& film,
                                       double speed, const std::filesystem::path& output,
                                       PageLimits limits = {});

}  // namespace choron
