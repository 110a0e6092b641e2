#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "dynamics/island.h"

namespace choron {

/// So many iterations of an island whose soft members are all `GpuStep`s.
struct IslandRun {
    Island* island;
    int iterations;
    double time_step;
};

/// A GPU, with one world's buffers.
class Device {
public:
    /// Throws if there is none.
    static std::unique_ptr<Device> open();

    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual std::string name() const = 0;

    /// That its buffers can hold.
    virtual std::int64_t most_elements() const = 0;

    /// Frees the last step's working memory. Stiffnesses will be measured in this unit.
    virtual void begin_step(double unit_stiffness) = 0;

    /// Iterates all these side by side, reads the answer back once, and gives it to their members
    /// and constraints.
    struct Cost {
        int dispatches;
        double waited_ms;
    };
    virtual Cost run(std::span<const IslandRun> runs) = 0;
};

}  // namespace choron
