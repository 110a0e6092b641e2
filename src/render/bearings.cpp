#include "render/bearings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace choron {

std::array<Needle, 4> needles_of(const Mat4& axes, const Camera& camera) {
    const Lens lens(camera, 1.0);
    std::array<Needle, 4> needles{};
    for (int axis = 0; axis < 4; ++axis) {
        const Vec3 seen = axes.row(axis).head<3>();
        needles[axis] = {axis,
                         {seen.dot(lens.right()), -seen.dot(lens.up())},
                         seen.dot(lens.forward()),
                         axes(axis, 3)};
    }
    std::ranges::sort(needles, std::greater(), &Needle::depth);
    return needles;
}

double tick_spacing(double length) {
    const double power = std::pow(10.0, std::floor(std::log10(length / 5.0)));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (5.0 * factor * power >= length) return factor * power;
    }
    return 10.0 * power;
}

// They are counted, since far from the origin they may all round to one number.
std::vector<double> ticks_between(double low, double high, double spacing) {
    if (!std::isnormal(spacing)) return {};
    const double most = std::min((high - low) / spacing + 2.0, 1000.0);
    std::vector<double> ticks;
    for (int i = 0; i < most; ++i) {
        const double tick = (std::ceil(low / spacing) + i) * spacing;
        if (tick <= high) ticks.push_back(tick);
    }
    return ticks;
}

std::string readout_of(const Frame& slice) {
    const Hyperplane plane = Hyperplane::of(slice);
    const Bivector angles = angles_from_rotation(slice.rotation);
    const auto whole = [&](Plane own) { return std::lround(degrees(angles[own])); };
    const std::optional<SignedAxis> axis = axis_along(plane.normal);
    // Adding zero turns -0 into 0.
    const double level = std::round(100.0 * (axis ? axis->sign : 1.0) * plane.offset) / 100.0 + 0.0;
    return fmt::format("{} {:.2f} m    XW {}°    YW {}°    ZW {}°",
                       axis ? fmt::format("{} =", axis->letter) : "at", level, whole(kXW),
                       whole(kYW), whole(kZW));
}

}  // namespace choron
