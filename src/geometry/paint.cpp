#include "geometry/paint.h"

#include <cmath>

namespace choron {

Vec3 Paint::place_of(const Vec4& rest) const {
    Vec3 arm = rest.head<3>() - centre;
    if (is_revolved) arm.x() = std::hypot(rest.x(), rest.w()) - centre.x();
    const double c = std::cos(twist * rest.w());
    const double s = std::sin(twist * rest.w());
    arm = Vec3(c * arm.x() + s * arm.z(), arm.y(), c * arm.z() - s * arm.x()) /
          (1.0 + growth * rest.w());
    const Eigen::Array3d extent = Eigen::Array3i(size.data()).cast<double>();
    const Eigen::Array3d place = arm.array() / spacing + extent / 2.0;
    return place.isFinite().select(place, 0.0).max(0.5).min(extent - 0.5);
}

Vec3 Paint::colour_at(const Vec4& rest) const {
    const Eigen::Vector3i at = place_of(rest).cast<int>();
    const auto [red, green, blue] = voxels[at.x() + size[0] * (at.y() + size[1] * at.z())];
    return Vec3(red, green, blue) / 255.0;
}

}  // namespace choron
