#pragma once

#include <functional>
#include <memory>

#include "output/export_job.h"
#include "recording/recording.h"

namespace choron {

/// Runs a scene as far as its shots go, and hands over the recording, which is in no file.
std::unique_ptr<ExportJob> rehearse(const Scene& scene, std::function<void(Recording)> take);

}  // namespace choron
