#pragma once

#include <string>
#include <vector>

namespace choron::cli {

/// One path on the GPU, held against its twin on the processor.
struct GpuCheck {
    bool agrees() const { return problem.empty() && error <= tolerance; }

    std::string name;
    double error = 0.0;
    double tolerance = 0.0;
    double gpu_ms = 0.0;
    double cpu_ms = 0.0;
    std::string problem;  ///< the driver's first complaint, if it had one
};

struct GpuReport {
    std::string renderer;
    std::string driver;
    std::vector<GpuCheck> checks;
};

/// Checks every path, in a debug context of its own. Throws if there is none to be had.
GpuReport check_gpu();

}  // namespace choron::cli
