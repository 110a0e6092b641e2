#pragma once

#include "bodies/rigid_motion.h"
#include "support/bodies.h"

namespace choron::test {

/// Of 1 kg, and 0.1 kg.
inline constexpr std::string_view kRod =
    "{ type = 'box', size = [1, 0.1, 0.1, 0.1], cells = [1, 1, 1, 1] }";
inline constexpr std::string_view kLink =
    "{ type = 'box', size = [0.1, 0.1, 0.1, 0.1], cells = [1, 1, 1, 1] }";

/// A [[joint]] table.
inline std::string joint(std::string_view type, std::string_view bodies, const Vec4& at,
                         std::string_view more = "") {
    return fmt::format("[[joint]]\ntype = '{}'\nbodies = [{}]\nat = {}\n{}\n", type, bodies,
                       toml(at), more);
}

/// What a type needs besides those. A strand goes a little way along the first axis from the
/// origin.
inline std::string keys_for(std::string_view type, const Mat4& axes) {
    if (type == "slider" || type == "axle") return "axis = " + toml(axes.col(0));
    if (type.ends_with("hinge"))
        return fmt::format("plane = [{}, {}]", toml(axes.col(0)), toml(axes.col(1)));
    if (type == "rope") return "to = " + toml(0.04 * axes.col(0)) + "\nlength = 0.3";
    return type == "spring" ? "to = " + toml(0.04 * axes.col(0)) + "\nstiffness = 2e4" : "";
}

inline JointMeasures nth_joint(const Simulation& simulation, int index = 0) {
    return measure(simulation.world.state.joints.at(index), simulation.world.state);
}

/// With the angular momentum about the origin.
inline Vec10 total_momentum(const State& state) {
    Vec10 sum = Vec10::Zero();
    for (const Body& each : state.bodies) {
        const BodyMeasures own = measure(each);
        sum += wrench(own.centre, own.momentum);
        sum.tail<6>() += own.angular_momentum;
    }
    return sum;
}

}  // namespace choron::test
