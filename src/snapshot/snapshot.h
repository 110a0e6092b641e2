#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "bodies/ids.h"
#include "bodies/look.h"
#include "bodies/skin.h"
#include "geometry/cut_mesh.h"
#include "geometry/paint.h"
#include "geometry/triangle_mesh.h"
#include "math/box.h"
#include "math/frame.h"
#include "snapshot/display.h"

namespace choron {

struct State;

/// The elements under a skin, whose tetrahedra are those of the finest mesh's surface.
struct Interior {
    std::shared_ptr<const CutMesh> cut_mesh;
    Points positions;  ///< of that mesh's vertices
    Quantity quantity;

    /// At each vertex: its largest stretch less 1, its speed, or its rest w as a part of the
    /// body's depth. For `Quantity::kPiece` it is empty.
    Eigen::VectorXd values;
};

/// All that is drawn of one step. It needs no solver, and never changes once it is taken.
struct Snapshot {
    struct Piece {
        BodyId body = 0;
        std::shared_ptr<const Skin> skin;
        Points positions;  ///< of the skin's vertices
        Look look;
        Box pattern_box;  ///< the whole body at rest, to which its pattern is scaled

        /// For `Pattern::kStrain`, at each vertex: 0 at rest, and 1 where it is about to tear.
        Eigen::VectorXd strain;

        std::optional<Interior> interior;  ///< only a cutaway needs it
        bool is_asleep = false;
        std::shared_ptr<const Paint> paint;  ///< for `Pattern::kModel`
    };

    /// A point at which two things press on each other.
    struct Contact {
        Vec4 position;
        Vec4 normal;
    };

    /// The lines that stand for a joint. Each segment has two points.
    struct JointLines {
        Points cords;  ///< ropes, coils and arms, which bodies hide
        Points marks;  ///< the pivot and its free ways, which show through them
    };

    int step = 0;
    double time = 0.0;
    std::optional<double> floor;
    std::optional<Box> walls;
    std::vector<Piece> pieces;
    std::vector<Contact> contacts;
    std::vector<JointLines> joints;

    Box bounds() const;

    /// Of one body, in a frame's coordinates. It is empty if the body is gone.
    std::optional<Box> bounds_of(BodyId body, const Frame& frame) const;
};

/// With a quantity, it has the pieces' interiors too.
Snapshot take_snapshot(const State& state, std::optional<Quantity> inside = std::nullopt);

/// The picture a fraction of the way from one step to the next. Pieces whose topology changes
/// stay as they were.
Snapshot between(Snapshot earlier, const Snapshot& later, double fraction);

/// The cross-section of every piece by the space w = 0 of `frame`, made on the CPU.
TriangleMesh slice(const Snapshot& snapshot, const Frame& frame);

/// A point of a body's surface that a ray in the slice has met.
struct Pick {
    BodyId body;
    Vec4 position;
    Vec4 rest_point;
    Vec4 inwards = Vec4::Zero();  ///< a hair at rest, which tells the two faces of a cut apart
    Vec4 normal = Vec4::Zero();   ///< of the surface there now, of any length
};

std::optional<Pick> pick(const Snapshot& snapshot, const Frame& frame, const Ray& ray);

}  // namespace choron
