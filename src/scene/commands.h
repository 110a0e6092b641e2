#pragma once

#include <variant>

#include "bodies/state.h"
#include "cutting/tools.h"

// Everything that changes a world from outside. Scene events, the mouse and tests all send these.
// They name bodies by id and points by where they rest, so they outlive changes of topology.
// One that names a body or grab that is gone does nothing.

namespace choron {

/// Takes hold of a body. The id must not be negative.
struct BeginGrab {
    GrabId grab;
    BodyId body;
    Vec4 rest_point;
};

/// Sends the hand to `goal` in a straight line, over some steps.
struct MoveGrab {
    GrabId grab;
    Vec4 goal;
    int steps;
};

/// Turns what the hand holds about it, in the world's axes, and keeps it so.
struct TurnGrab {
    GrabId grab;
    Mat4 rotation;
};

struct EndGrab {
    GrabId grab;
};

/// A whole grab: the body point nearest to `from` is taken to `to`, and then let go.
struct Drag {
    Vec4 from;
    Vec4 to;
    int steps;
};

/// One move of a blade, through every body that it meets.
struct Cut {
    Blade blade;
    double part = 0.0;            ///< the speed at which pieces that come free move apart
    StrokeId stroke = kNoStroke;  ///< moves of one stroke join up, and are undone together
};

struct EndStroke {
    StrokeId stroke;
};

struct Erase {
    Ball ball;
    StrokeId stroke = kNoStroke;
};

struct PinDown {
    Ball ball;
};

struct Unpin {
    Ball ball;
};

/// Sends the indenter back out. An `Indenter` itself is the command that starts one.
struct Withdraw {};

/// Goes back to before the last cut, erasure, change of pins or joints, or added or removed body.
struct Undo {};

struct Redo {};

struct SetSettings {
    Settings settings;
};

struct SetMaterial {
    BodyId body;
    Material material;
    std::size_t index = 0;  ///< among the body's materials
};

/// A body that becomes rigid or static takes its rest shape. One that becomes static stops.
struct SetKind {
    BodyId body;
    Kind kind;
    std::optional<double> restitution;
};

/// With none, the body has the world's.
struct SetFriction {
    BodyId body;
    std::optional<double> friction;
};

struct SetLook {
    BodyId body;
    Look look;
};

struct SetName {
    BodyId body;
    std::string name;
};

/// Makes a running world's bodies and joints those of a set-up that has been edited. It is no step
/// of the state's history.
struct Rearrange {
    std::shared_ptr<const State> set_up;

    /// Bodies that are not among these stay as they are, if they are there. So do joints between
    /// such bodies, but for their parameters.
    std::vector<BodyId> replaced;

    bool ends_future = true;  ///< what was undone can no longer be redone
};

/// The body gets the state's `next_body_id`.
struct AddBody {
    Body body;
};

struct RemoveBody {
    BodyId body;
};

/// Its ends must be on the state's bodies. It goes last among the state's joints.
struct AddJoint {
    Joint joint;
};

struct BreakJoint {
    std::size_t index;
};

using Command = std::variant<BeginGrab, MoveGrab, TurnGrab, EndGrab, Drag, Cut, EndStroke, Scalpel,
                             Erase, PinDown, Unpin, Indenter, Withdraw, Undo, Redo, SetSettings,
                             SetMaterial, SetKind, SetFriction, SetLook, SetName, Rearrange,
                             AddBody, RemoveBody, AddJoint, BreakJoint>;

void execute(const Command& command, State& state);

}  // namespace choron
