#include "bodies/blade.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "math/segment.h"

namespace choron {

std::optional<Blade> Blade::under_stroke(const Frame& slice, const Vec3& eye, const Vec3& from,
                                         const Vec3& to, double depth) {
    const Vec3 first = (from - eye).normalized();
    const Vec3 last = (to - eye).normalized();
    const Vec3 across = first.cross(last);
    if (across.norm() < 1e-9) return std::nullopt;

    const auto through_eye = [&](const Vec3& normal) {
        return Hyperplane::through(slice * in_slice(eye),
                                   slice.rotation * in_slice(normal.normalized()));
    };
    Blade blade{.plane = through_eye(across),
                .start = through_eye(across.cross(first)),
                .end = through_eye(across.cross(last)),
                .limits = {through_eye(-first - last)}};
    if (std::isfinite(depth)) {
        for (const Vec4& normal : {Vec4(slice.rotation.col(3)), Vec4(-slice.rotation.col(3))}) {
            blade.limits.push_back(Hyperplane::through(slice.position + depth * normal, normal));
        }
    }
    return blade;
}

bool Blade::reaches(const Vec4& x) const {
    return distance_to_segment(from, to, x) <= radius &&
           std::ranges::all_of(
               limits, [&](const Hyperplane& limit) { return limit.signed_distance(x) <= 0.0; });
}

double Scalpel::distance_after(int count) const {
    double length = 0.0;
    for (std::size_t i = 1; i < path.size(); ++i) length += (path[i] - path[i - 1]).norm();
    return length * count / steps;
}

std::vector<Blade> Scalpel::next_moves() const {
    double begin = distance_after(steps_taken);
    double stop = distance_after(steps_taken + 1);

    Vec4 heading = (path[1] - path[0]).normalized();
    Vec4 facing = (normal - normal.dot(heading) * heading).normalized();
    std::vector<Blade> moves;
    for (std::size_t i = 1; i < path.size() && stop > 0.0; ++i) {
        // The normal makes the same turn as the path. Going straight back leaves it as it is.
        const double leg = (path[i] - path[i - 1]).norm();
        const Vec4 next = (path[i] - path[i - 1]) / leg;
        facing -= facing.dot(next) / std::max(1.0 + heading.dot(next), 1e-12) * (heading + next);
        heading = next;
        facing = (facing - facing.dot(heading) * heading).normalized();

        if (begin < leg) {
            const Vec4 from = path[i - 1] + std::max(begin, 0.0) * heading;
            const Vec4 to = path[i - 1] + std::min(stop, leg) * heading;
            moves.push_back({.plane = Hyperplane::through(from, facing),
                             .start = Hyperplane::through(from, heading),
                             .end = Hyperplane::through(to, heading),
                             .radius = radius,
                             .from = from,
                             .to = to});
        }
        begin -= leg;
        stop -= leg;
    }
    return moves;
}

}  // namespace choron
