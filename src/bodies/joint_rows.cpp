#include "bodies/joint_rows.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <numbers>

namespace choron {
namespace {

JointRow strand_row(const Joint& joint, const JointFrames& frames) {
    const Vec4 span = frames[1].origin - frames[0].origin;
    const Vec4 normal = span.norm() > 1e-12 * joint.lever ? span.normalized() : Vec4::UnitY();
    return {joint.type == JointType::kRope ? JointRow::kStop : JointRow::kSpring,
            {Vec4::Zero(), Vec4::Zero()},
            normal,
            (joint.length - span.norm()) * normal};
}

/// Makes rows at points of the follower.
class Guide {
public:
    Guide(const JointFrames& frames, int follower)
        : frames_(frames), follower_(follower), inverse_(frames[1 - follower].axes.inverse()) {}

    JointRow row(JointRow::Law law, const Vec4& point, const Vec4& normal, double error) const {
        JointRow row{law, {point, point}, normal, error * normal};
        row.locals[1 - follower_] = coordinates_of(point);
        return row;
    }

    /// Keeps one of the point's coordinates in the guide at zero.
    JointRow lock(const Vec4& point, int axis) const {
        const Vec4 gradient = (follower_ == 0 ? 1.0 : -1.0) * inverse_.row(axis);
        return row(JointRow::kLock, point, gradient.normalized(),
                   coordinates_of(point)[axis] / gradient.norm());
    }

private:
    Vec4 coordinates_of(const Vec4& point) const {
        return inverse_ * (frames_[follower_] * point - frames_[1 - follower_].origin);
    }

    const JointFrames& frames_;
    int follower_;
    Mat4 inverse_;
};

}  // namespace

bool is_free_plane(JointType type, Plane plane) {
    switch (type) {
        case JointType::kWeld:
        case JointType::kSlider: return false;
        case JointType::kHinge: return plane == kXY;
        case JointType::kDoubleHinge: return plane == kXY || plane == kZW;
        case JointType::kAxle: return kPlaneAxes[plane][0] != 0;
        default: return true;
    }
}

std::vector<JointRow> rows_of(const Joint& joint, const JointFrames& frames, int follower) {
    if (joint.is_strand()) return {strand_row(joint, frames)};
    const bool slides = joint.type == JointType::kSlider;
    const Guide guide(frames, follower);
    std::vector<JointRow> rows;
    if (slides) {
        for (const int axis : {1, 2, 3}) rows.push_back(guide.lock(Vec4::Zero(), axis));
    } else {
        rows.push_back({JointRow::kLock,
                        {Vec4::Zero(), Vec4::Zero()},
                        Vec4::Zero(),
                        frames[0].origin - frames[1].origin});
    }
    for (int plane = 0; plane < 6; ++plane) {
        const auto [i, j] = kPlaneAxes[plane];
        if (!is_free_plane(joint.type, static_cast<Plane>(plane)))
            rows.push_back(guide.lock(joint.lever * Vec4::Unit(i), j));
    }

    const Vec4 point = (slides ? 0.0 : joint.lever) * Vec4::UnitX();
    const Vec4 onwards =
        (slides ? frames[1 - follower].axes.col(0) : frames[follower].axes.col(1)).normalized();
    const double scale = slides ? 1.0 : (frames[follower].axes * point).norm();
    if (joint.limits) {
        const auto [lower, upper] = *joint.limits;
        const double travel = travel_in(joint, frames);
        rows.push_back(guide.row(JointRow::kStop, point, onwards, scale * (travel - lower)));
        rows.push_back(guide.row(JointRow::kStop, point, -onwards, scale * (upper - travel)));
    }
    if (joint.motor)
        rows.emplace_back(guide.row(JointRow::kMotor, point, onwards, 0.0)).scale = scale;
    return rows;
}

double travel_in(const Joint& joint, const JointFrames& frames) {
    if (!joint.has_travel()) return 0.0;
    const Mat4 inverse = frames[1].axes.inverse();
    if (joint.type == JointType::kSlider)
        return inverse.row(0).dot(frames[0].origin - frames[1].origin);
    const Vec4 pointer = inverse * frames[0].axes.col(0);
    return joint.travel + std::remainder(std::atan2(pointer[1], pointer[0]) - joint.travel,
                                         2.0 * std::numbers::pi);
}

double gap_in(const Joint& joint, const JointFrames& frames) {
    const Vec4 span = frames[0].origin - frames[1].origin;
    const Vec4 axis = frames[1].axes.col(0).normalized();
    switch (joint.type) {
        case JointType::kSpring: return 0.0;
        case JointType::kRope: return std::max(0.0, span.norm() - joint.length);
        case JointType::kSlider: return (span - span.dot(axis) * axis).norm();
        default: return span.norm();
    }
}

// A shallow parabola with a span d and a sag s is longer than its span by 8 s^2 / (3 d).
std::vector<Vec4> strand_path(const Joint& joint, const JointFrames& frames,
                              const Settings& settings) {
    constexpr int kParts = 24;
    const Vec4& from = frames[0].origin;
    const Vec4& to = frames[1].origin;
    const double slack = joint.length * joint.length - (to - from).squaredNorm();
    if (joint.type != JointType::kRope || slack < 1e-3 * joint.length * joint.length)
        return {from, to};
    const Vec4 down =
        settings.gravity.isZero(0.0) ? Vec4(-Vec4::UnitY()) : settings.gravity.normalized();
    const Vec4 sag = std::sqrt(3.0 / 16.0 * slack) * down;
    std::vector<Vec4> path;
    for (int i = 0; i <= kParts; ++i) {
        const double t = static_cast<double>(i) / kParts;
        Vec4& x = path.emplace_back(from + t * (to - from) + 4.0 * t * (1.0 - t) * sag);
        if (settings.floor) x.y() = std::max(x.y(), std::min({*settings.floor, from.y(), to.y()}));
    }
    return path;
}

}  // namespace choron
