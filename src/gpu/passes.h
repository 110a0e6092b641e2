#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "gl/program.h"
#include "gpu/packed_run.h"

namespace choron::gpu {

/// The solver's programs, by their defines. Each is compiled when it is first needed.
using Programs = std::map<std::string, Program, std::less<>>;

/// The dispatches of a run whose buffers are bound. Nothing that they find is waited for: the
/// shaders decide what to accept, and a body that has no use for a pass returns from it.
class Passes {
public:
    Passes(Programs& programs, const PackedRun& run);

    /// Returns their number.
    int dispatch_all();

private:
    /// As in shaders/solver.glsl.
    enum Purpose : std::uint8_t { kStarting, kCoasting, kDirecting, kResponding, kMoving };

    struct Pass {
        std::string_view name;
        int sums = 0;                               ///< over vertices, or in a group
        std::string_view further_sums = "nothing";  ///< that a body's pass takes
        bool is_for_rigid_bodies = false;
    };

    void start();
    void iterate();
    void try_move(Purpose purpose);
    void deform(const Pass& conclusion);
    void cycle();
    void correct_forces();

    /// The pass of this name over the vertices, and then that over the bodies.
    void reduce(const Pass& pass);
    void over_rows(const Pass& pass);

    const Program& program(std::string_view file, const Pass& pass);
    void dispatch(const Program& program, int groups, int bodies);

    Programs& programs_;
    const PackedRun& run_;
    Body most_;  ///< of each count
    int body_count_;
    Purpose purpose_ = kStarting;
    int iteration_ = 0;
    int dispatches_ = 0;
};

}  // namespace choron::gpu
