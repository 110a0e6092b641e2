#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "bodies/grip.h"

namespace choron {

/// Files store these numbers, so new ones go last. What is left free is given in the joint's own
/// axes, 0 to 3.
enum class JointType : std::uint8_t {
    kWeld,
    kSlider,       ///< along axis 0
    kHinge,        ///< the plane 01
    kDoubleHinge,  ///< the planes 01 and 23
    kAxle,         ///< the three planes that leave axis 0 still
    kBall,         ///< all six planes
    kSpring,
    kRope,
};

inline constexpr std::array<std::string_view, 8> kJointNames{
    "weld", "slider", "hinge", "double-hinge", "axle", "ball", "spring", "rope"};

/// A joint's own coordinates, as one of its ends carries them. Soft matter shears the axes.
struct JointFrame {
    Vec4 operator*(const Vec4& local) const { return origin + axes * local; }

    Mat4 axes = Mat4::Identity();
    Vec4 origin = Vec4::Zero();
};

struct JointEnd {
    static constexpr BodyId kWorld = -1;

    bool is_world() const { return body == kWorld; }

    /// Where it is with its piece in a pose, or with a soft one's vertices at x.
    JointFrame frame_in(const RigidPose& pose) const;
    JointFrame frame_in(const Points& x) const;

    BodyId body = kWorld;
    PieceId piece = 0;
    JointFrame rest;  ///< in its body at rest, or in the world

    /// The point of the matter that it follows through cuts. A rigid body may be joined from afar.
    Vec4 foothold = Vec4::Zero();

    std::shared_ptr<const Solid> solid;  ///< in which that was last found
    std::shared_ptr<const Grip> grip;    ///< round it there, if the piece is soft
};

/// Ties a body to another, or to the world.
struct Joint {
    struct Motor {
        double speed;      ///< of the travel
        double max_force;  ///< or torque
    };

    /// A spring or a rope spans the way between its ends. The others keep theirs together.
    bool is_strand() const { return type == JointType::kSpring || type == JointType::kRope; }

    /// Whether it has one way of moving that limits and a motor can act on.
    bool has_travel() const {
        return type == JointType::kSlider || type == JointType::kHinge ||
               type == JointType::kDoubleHinge;
    }

    /// What scene files count its travel in: a metre or a degree.
    double travel_unit() const { return type == JointType::kSlider ? 1.0 : radians(1.0); }

    /// Whether it needs only a point of each end.
    bool has_no_axes() const { return is_strand() || type == JointType::kBall; }

    JointType type = JointType::kWeld;
    std::array<JointEnd, 2> ends;  ///< only the second can be the world
    double lever = 1.0;            ///< the arm at which a turn is measured as a length
    bool collides = false;         ///< its two pieces do

    std::optional<std::array<double, 2>> limits;  ///< of the travel
    std::optional<Motor> motor;
    double breaks_at = std::numeric_limits<double>::infinity();
    double length = 0.0;  ///< of a strand
    double stiffness = 0.0;
    double damping = 0.0;

    /// How far the first end has slid or turned from the second since they were joined, whole turns
    /// included.
    double travel = 0.0;
    bool is_broken = false;
    Vec4 force = Vec4::Zero();      ///< on the first end, as a mean over the last step
    double peak_load = 0.0;         ///< the largest force of late, which fades
    std::vector<Vec4> multipliers;  ///< the warm start of its rows
};

}  // namespace choron
