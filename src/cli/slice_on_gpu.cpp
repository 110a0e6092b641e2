#include "cli/slice_on_gpu.h"

#include <memory>

#include "gl/context.h"
#include "render/gpu_slicer.h"

namespace choron::cli {

SliceFunction make_gpu_slicer() {
    return [context = std::make_shared<OffscreenContext>()](const Snapshot& snapshot,
                                                            const Frame& frame) {
        GpuSlicer slicer;
        slicer.upload(snapshot);
        slicer.slice(frame);
        return slicer.read_back();
    };
}

}  // namespace choron::cli
