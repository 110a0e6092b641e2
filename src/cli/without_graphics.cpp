// The commands that need OpenGL, for a build that has none.

#include "base/error.h"
#include "cli/bench.h"
#include "cli/commands.h"
#include "cli/doctor.h"
#include "cli/slice_on_gpu.h"

namespace choron::cli {
namespace {

Error no_graphics() {
    return Error(
        "this Choron was built with CHORON_GRAPHICS=OFF, so it has no OpenGL. "
        "`scenes`, `run`, `info`, `slice --cpu`, `export` and `bench step` work without it.");
}

}  // namespace

void open_window(const SceneArguments& /*arguments*/) {
    throw no_graphics();
}

void render(const SceneArguments& /*arguments*/, const ViewArguments& /*view*/,
            const RenderArguments& /*options*/) {
    throw no_graphics();
}

SliceFunction make_gpu_slicer() {
    throw no_graphics();
}

GpuReport check_gpu() {
    throw no_graphics();
}

BenchCase bench_gpu() {
    throw no_graphics();
}

std::vector<BenchCase> bench_slice() {
    throw no_graphics();
}

}  // namespace choron::cli
