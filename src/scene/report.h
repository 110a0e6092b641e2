#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/triangle_mesh.h"
#include "gpu/gpu_log.h"
#include "world/measures.h"
#include "world/world.h"

namespace choron {

/// What `run`, `info` and `slice` print. docs/commands.md explains each entry.
struct Report {
    struct StepTimes {
        double median;
        double p99;
        double max;
    };
    struct SolverUse {
        int factorisations;
        int updates;
        double residual;
        int unconverged;
    };
    struct LevelSet {
        double volume;
        double area;
        int triangles;
        bool closed;
    };
    struct Recorded {
        int steps;
        double time;
        std::vector<int> cuts;
        std::vector<int> checkpoints;
    };
    struct NamedBody {
        std::string name;
        BodyMeasures measures;
        std::string_view ran_on;  ///< "cpu", "gpu" or "both"
    };

    int steps;
    double time;
    std::uint64_t state_hash;
    StepTimes step_ms;
    StageTimes stage_ms;  ///< means over the steps
    int recoveries;
    double max_penetration;
    ContactCount contacts;
    SolverUse solver;
    std::optional<GpuLog> gpu;
    LevelSet slice;
    std::vector<NamedBody> bodies;
    std::vector<JointMeasures> joints;
    std::optional<Indenter> indenter;
    std::optional<Recorded> recording;  ///< if the state comes from one
};

Report make_report(World& world, const std::vector<double>& step_ms, const TriangleMesh& section);

}  // namespace choron
