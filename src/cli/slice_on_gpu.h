#pragma once

#include <functional>

#include "snapshot/snapshot.h"

namespace choron::cli {

using SliceFunction = std::function<TriangleMesh(const Snapshot&, const Frame&)>;

/// The compute slicer, with an OpenGL context of its own. Throws if there is none to be had.
SliceFunction make_gpu_slicer();

}  // namespace choron::cli
