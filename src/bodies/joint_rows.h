#pragma once

#include <vector>

#include "bodies/joint.h"
#include "bodies/settings.h"

// The geometry of joints. All is told by points, so that soft ends and rigid ones are alike: a turn
// in the plane ij is locked by keeping the tip of one end's axis i from moving along the other's j.

namespace choron {

using JointFrames = std::array<JointFrame, 2>;

/// One of a joint's conditions. Its error grows as its point on the first end moves away from that
/// on the second: in any direction, or along its normal if it has one.
struct JointRow {
    enum Law : std::uint8_t {
        kLock,    ///< the error is zero
        kStop,    ///< it is not negative
        kMotor,   ///< it has no error, but a speed
        kSpring,  ///< it is the compression
    };

    Law law;
    std::array<Vec4, 2> locals;  ///< the two points, each in its end's frame
    Vec4 normal;
    Vec4 error;
    double scale = 1.0;  ///< of a motor: the length by which a unit of travel moves its points
};

/// A joint always has the same rows in the same order. Their points are near the end `follower`,
/// and the other end guides them.
std::vector<JointRow> rows_of(const Joint& joint, const JointFrames& frames, int follower);

bool is_free_plane(JointType type, Plane plane);

/// The joint's `travel` in these frames, which must be less than half a turn from its last.
double travel_in(const Joint& joint, const JointFrames& frames);

/// How far its ends are from where it should hold them. A spring holds them nowhere.
double gap_in(const Joint& joint, const JointFrames& frames);

/// The points of a strand's centre line. A slack rope sags in a parabola, down to any floor.
std::vector<Vec4> strand_path(const Joint& joint, const JointFrames& frames,
                              const Settings& settings);

}  // namespace choron
