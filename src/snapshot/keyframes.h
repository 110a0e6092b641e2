#pragma once

#include <optional>
#include <span>
#include <vector>

#include "snapshot/view.h"

namespace choron {

/// A rotation in one coordinate plane. Its angle is not wrapped, so it can count whole turns.
struct Turn {
    Plane plane;
    double angle;

    bool operator==(const Turn&) const = default;
};

/// Of turns that are made in this order.
Mat4 rotation_of(std::span<const Turn> turns);

/// The turns that `rotation_from_angles` makes. Each angle is taken the shorter way round from
/// what `before` has in its plane.
std::vector<Turn> turns_of(const Bivector& angles, std::span<const Turn> before = {});

/// A view at a time. It keeps its rotation as turns, since a matrix forgets the way there.
struct Keyframe {
    static Keyframe of(double time, const View& view);

    /// For when the turns that make the view's rotation are known.
    static Keyframe of(double time, const View& view, std::vector<Turn> turns);

    View view() const { return {rotation_of(turns), pivot, offset, camera}; }

    bool operator==(const Keyframe&) const = default;

    double time = 0.0;
    std::vector<Turn> turns;
    Vec4 pivot = Vec4::Zero();
    double offset = 0.0;
    std::optional<Camera> camera;
};

/// In order of time, with no two at once. Either all have a camera, or none has.
using Keyframes = std::vector<Keyframe>;

/// The view on a smooth path through the keyframes, of which there must be one. It stands still
/// before the first and after the last.
///
/// Each angle follows a monotone cubic (Fritsch and Butland 1984), so the rotation is a C1 curve in
/// SO(4) that never overshoots. Between just two keyframes its speed is steady. The camera's eye
/// goes round its target, not through it.
View view_at(const Keyframes& keyframes, double time);

/// Slides the slice from just below the bodies to just above them.
Keyframes sweep(Keyframe from, double until, const Snapshot& bodies);

/// Turns the view once round.
Keyframes full_turn(const Keyframe& from, double until, Plane plane);

}  // namespace choron
