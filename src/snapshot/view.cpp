#include "snapshot/view.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "math/decompositions.h"

namespace choron {
namespace {

/// A smaller part of a direction would print as 0.00.
constexpr double kLeastNamedPart = 0.005;

}  // namespace

Bearing Bearing::of(const Vec3& arm) {
    return {std::atan2(arm.x(), arm.z()), std::atan2(arm.y(), std::hypot(arm.x(), arm.z()))};
}

Vec3 Bearing::direction() const {
    const double level = std::cos(pitch);
    return {level * std::sin(heading), std::sin(pitch), level * std::cos(heading)};
}

std::optional<SignedAxis> axis_along(const Vec4& direction) {
    if ((direction.array().abs() >= kLeastNamedPart).count() > 1) return std::nullopt;
    int axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return SignedAxis{"xyzw"[axis], std::copysign(1.0, direction[axis])};
}

std::string direction_name(const Vec4& direction, int most) {
    if (const auto axis = axis_along(direction))
        return fmt::format("{}{}", axis->sign < 0.0 ? "-" : "", axis->letter);
    std::array axes{3, 0, 1, 2};
    std::ranges::sort(axes, {}, [&](int i) { return std::pair(-std::abs(direction[i]), -i); });
    std::string name = fmt::format("{:.2f} {}", direction[axes[0]], "xyzw"[axes[0]]);
    for (int i = 1; i < most && std::abs(direction[axes[i]]) >= kLeastNamedPart; ++i) {
        const double part = direction[axes[i]];
        name +=
            fmt::format(" {} {:.2f} {}", part < 0.0 ? '-' : '+', std::abs(part), "xyzw"[axes[i]]);
    }
    return name;
}

View between(const View& from, const View& to, double fraction) {
    if (from == to) return from;
    const auto mix = [&]<class T>(const T& a, const T& b) -> T { return a + fraction * (b - a); };
    View view{nearest_rotation(mix(from.rotation, to.rotation)), mix(from.pivot, to.pivot),
              mix(from.offset, to.offset), from.camera};
    if (from.camera && to.camera) {
        view.camera = {mix(from.camera->eye, to.camera->eye),
                       mix(from.camera->target, to.camera->target),
                       mix(from.camera->fov, to.camera->fov)};
    }
    return view;
}

Camera camera_for(const View& view, const Snapshot& snapshot) {
    if (view.camera) return *view.camera;
    Camera camera;
    if (snapshot.pieces.empty()) return camera;

    // The bodies' whole shadow on the slice, so that sliding the slice keeps them in the picture.
    const Frame to_slice = view.frame().inverse();
    Box box;
    double least_radius = 0.0;
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        Points x = piece.positions;
        to_slice.move(x);
        box.add(x);
        least_radius = std::max(least_radius, piece.pattern_box.size().maxCoeff() / 2.0);
    }
    const double radius = std::max(least_radius, box.size().head<3>().norm() / 2.0);
    const double distance = 1.15 * radius / std::sin(radians(camera.fov) / 2.0);
    camera.target = box.centre().head<3>();
    camera.eye = camera.target + distance * Vec3(0.42, 0.40, 1.0).normalized();
    return camera;
}

Camera steady_camera_for(const View& view, Snapshot start) {
    if (start.floor) {
        for (Snapshot::Piece fallen : std::vector(start.pieces)) {
            fallen.positions.row(1).array() += *start.floor - fallen.positions.row(1).minCoeff();
            start.pieces.push_back(std::move(fallen));
        }
    }
    return camera_for(view, start);
}

View centred_on_target(View view, const Camera& camera) {
    if (view.pivot.isZero(0.0) && view.rotation.isIdentity()) view.pivot = in_slice(camera.target);
    return view;
}

}  // namespace choron
