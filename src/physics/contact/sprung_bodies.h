#pragma once

#include <array>
#include <span>
#include <vector>

#include "physics/contact/spring.h"
#include "physics/rigid_motion.h"

namespace choron {

/// Where one end of a spring is fixed.
struct Mount {
    static constexpr int kWorld = -1;

    int body = kWorld;
    Vec4 arm = Vec4::Zero();  ///< from that body's centre
};

/// Its force acts on the first mount, and the opposite force on the second.
struct MountedSpring : Spring {
    std::array<Mount, 2> mounts;
};

/// The springs' forces, one column each, once rigid bodies that are joined by them have come to
/// rest. `bodies` says how each would move on under the forces that the springs' links have now.
Points solve_springs(std::vector<MountedSpring> springs, std::span<const RigidResponse> bodies);

}  // namespace choron
