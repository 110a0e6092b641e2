#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "math/hyperplane.h"

namespace choron {

/// The part of a hyperplane that a blade sweeps in one straight move. By default that is all of it.
struct Blade {
    /// A knife's stroke between two points of a slice, seen from `eye`. It cuts all that appears
    /// to lie under the stroke, as far as `depth` either side of the slice. Empty if the eye is in
    /// line with the two points.
    static std::optional<Blade> under_stroke(const Frame& slice, const Vec3& eye, const Vec3& from,
                                             const Vec3& to, double depth);

    /// Whether a point that it sweeps over is within its `limits` and its `radius`.
    bool reaches(const Vec4& x) const;

    Hyperplane plane;

    /// Where its edge begins and stops. Both normals point the way that it moves.
    std::optional<Hyperplane> start;
    std::optional<Hyperplane> end;

    /// If given, an end that lies clear of a piece's section by this hyperplane is no end for that
    /// piece. So what looks cut right through is, though the piece be wider elsewhere in w.
    std::optional<Hyperplane> seen_in;

    std::vector<Hyperplane> limits;  ///< it cuts only below each of these

    /// It cuts only this near to the segment between these points.
    double radius = std::numeric_limits<double>::infinity();
    Vec4 from = Vec4::Zero();
    Vec4 to = Vec4::Zero();

    std::optional<Vec4> only_at;  ///< if given, it cuts just the piece that is nearest to this
};

/// A blade whose edge follows a path, at a steady speed.
struct Scalpel {
    /// The moves of its next step. There are several if that goes round a corner of the path.
    std::vector<Blade> next_moves() const;

    /// How far along the path its edge is after so many steps.
    double distance_after(int count) const;

    /// Of the blade at first. It is set at right angles to the path, and turns with it.
    Vec4 normal;
    std::vector<Vec4> path;  ///< at least two points, and no two in a row the same
    int steps = 60;
    double radius = std::numeric_limits<double>::infinity();
    double part = 0.0;  ///< the relative speed that is given to pieces that come apart
    int steps_taken = 0;
};

}  // namespace choron
