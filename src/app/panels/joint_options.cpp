#include "app/panels/joint_options.h"

#include <algorithm>
#include <tuple>

#include "app/panels/fields.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// In the order of `JointType`.
constexpr std::array<std::string_view, kJointNames.size()> kJointTips{
    "Holds the two fast.",
    "Lets one slide along an axis.",
    "Lets one turn in a plane.",
    "Lets one turn in a plane, and in the plane at right angles to that.",
    "Lets one turn in the three planes that leave an axis still.",
    "Lets one turn every way.",
    "Pulls or pushes the two towards its own length.",
    "Keeps the two within its length."};

/// With these two axes of the world first, and the others after them.
Mat4 axes_starting_with(int first, int second) {
    std::array order{0, 1, 2, 3};
    std::ranges::sort(order, {},
                      [&](int axis) { return std::tuple(axis != first, axis != second, axis); });
    const Mat4 world = Mat4::Identity();
    return world(Eigen::all, order);
}

bool choose_axes(JointType type, Mat4& axes) {
    const bool has_plane = type == JointType::kHinge || type == JointType::kDoubleHinge;
    if (!has_plane && type != JointType::kSlider && type != JointType::kAxle) return false;
    std::vector<std::string_view> names{"x", "y", "z", "w"};
    if (has_plane) names.assign(kPlaneNames.begin(), kPlaneNames.end());
    const auto axes_of = [&](std::size_t i) {
        return has_plane ? axes_starting_with(kPlaneAxes[i][0], kPlaneAxes[i][1])
                         : axes_starting_with(static_cast<int>(i), -1);
    };
    const int given = has_plane ? 2 : 1;
    std::size_t index = 0;
    while (index < names.size() &&
           !axes_of(index).leftCols(given).isApprox(axes.leftCols(given), 1e-6))
        ++index;
    if (index == names.size()) names.emplace_back("its own");
    if (!ui::choice_row(has_plane ? "Plane" : "Axis", index, names)) return false;
    axes = axes_of(index);
    return true;
}

bool edit_limits(Joint& joint) {
    const bool is_slider = joint.type == JointType::kSlider;
    const double unit = joint.travel_unit();
    bool is_limited = joint.limits.has_value();
    bool changed =
        ui::switch_row("Limits", is_limited, "How far it may go either way from where it starts");
    const double usual = is_slider ? 0.5 : 45.0 * unit;
    if (changed)
        joint.limits = is_limited ? std::optional(std::array{-usual, usual}) : std::nullopt;
    if (!joint.limits) return changed;
    for (const int side : {0, 1}) {
        double value = (*joint.limits)[side] / unit;
        ui::same_line_shared(2 - side);
        if (!ui::number(side == 0 ? "Least" : "Most", value,
                        {is_slider ? 0.01 : 1.0, is_slider ? "%.3g m" : "%.3g°"}))
            continue;
        (*joint.limits)[side] = unit * (side == 0 ? std::min(value, 0.0) : std::max(value, 0.0));
        changed = true;
    }
    return changed;
}

bool edit_motor(Joint& joint) {
    bool has_motor = joint.motor.has_value();
    bool changed =
        ui::switch_row("Motor", has_motor, "Drives it at a steady speed. At 0 it is a brake.");
    if (changed) joint.motor = has_motor ? std::optional(Joint::Motor{1.0, 0.0}) : std::nullopt;
    if (!joint.motor) return changed;
    ui::same_line_shared();
    return ui::number("Motor speed", joint.motor->speed,
                      {0.02, joint.type == JointType::kSlider ? "%.3g m/s" : "%.3g rad/s"}) ||
           changed;
}

}  // namespace

bool edit_joint_options(Joint& joint, Mat4& axes) {
    const Joint before = joint;
    bool changed = ui::enum_row("Joint", joint.type, kJointNames);
    ui::tip(name_of(joint.type, kJointTips));
    if (changed) {
        joint.collides = joint.is_strand();
        if (!joint.has_travel() || joint.travel_unit() != before.travel_unit())
            joint.limits.reset();
        if (!joint.has_travel()) joint.motor.reset();
    }
    changed |= choose_axes(joint.type, axes);
    if (joint.has_travel()) {
        changed |= edit_limits(joint);
        changed |= edit_motor(joint);
    }
    return changed;
}

}  // namespace choron
