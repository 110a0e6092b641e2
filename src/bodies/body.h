#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/copy_on_write.h"
#include "bodies/crack.h"
#include "bodies/incision.h"
#include "bodies/look.h"
#include "bodies/plastic_strain.h"
#include "bodies/pose.h"
#include "bodies/solid.h"
#include "bodies/solver_cache.h"
#include "geometry/paint.h"
#include "materials/material.h"

namespace choron {

/// Holds vertices in place, or carries them along a screw motion from step `start` to `stop`.
struct Pin {
    Vec4 velocity = Vec4::Zero();
    Bivector spin = Bivector::Zero();
    Vec4 centre = Vec4::Zero();  ///< of the spin, at first; it travels with the velocity
    int start = 0;
    int stop = std::numeric_limits<int>::max();
    double time_moved = 0.0;

    bool moves_in(int step) const { return start <= step && step < stop; }

    /// From where its vertices began to where they are now.
    Frame placement() const;
};

struct PinnedVertex {
    int vertex;
    int pin;  ///< among its body's pins
    Vec4 origin;
};

/// Joins the moves of one tool. Senders choose positive ones, and scenes' scalpels negative.
using StrokeId = int;
inline constexpr StrokeId kNoStroke = 0;

/// A connected part of a body. A soft one has a position and a velocity for each vertex, and a
/// system of equations of its own. Any other has a pose.
struct Piece {
    /// Of the vertices, whichever kind it is.
    Points positions() const;
    Points velocities() const;
    Vec4 position(int vertex) const;

    /// One that has a pose takes the nearest rigid motion.
    void set_motion(Points new_x, Points new_v);

    /// Moves it, with the places that it is pinned to.
    void shift(const Vec4& by);

    /// For each vertex, whether it is among the `pinned`.
    std::vector<bool> pinned_flags() const;

    PieceId id = 0;
    std::shared_ptr<const Solid> solid;
    CopyOnWrite<Points> x;  ///< empty if it has a pose
    CopyOnWrite<Points> v;
    std::optional<RigidPose> pose;
    PlasticStrains plastic;
    std::vector<PinnedVertex> pinned;
    SolverCache cache;
    Vec4 acceleration = Vec4::Zero();  ///< by outside forces, in the next step alone; not stored

    int cuts = 0;  ///< the last number that was given to a cut of it
    std::map<StrokeId, Incision> incisions;
    std::optional<Crack> crack;
    int calm_until = 0;  ///< no new crack opens before this step
};

enum class Kind : std::uint8_t {
    kSoft,
    kRigid,
    kStatic,  ///< an obstacle: it keeps its velocity and spin whatever happens, and cannot be cut
};

inline constexpr std::array<std::string_view, 3> kKindNames{"soft", "rigid", "static"};

struct Body {
    /// Its restitution: its own, or its material's, or else the usual one of its kind.
    double bounciness() const {
        return restitution.value_or(
            materials.front().restitution.value_or(kind == Kind::kSoft ? 0.0 : 0.2));
    }

    /// Of all its pieces.
    double rest_volume() const;

    BodyId id = 0;
    std::string name;
    Kind kind = Kind::kSoft;
    std::optional<double> restitution;  ///< in place of its material's
    std::optional<double> friction;     ///< in place of the world's
    bool is_half_space = false;         ///< a static slab that stands for all below its rest y = 0
    std::vector<Material> materials;    ///< its own, and then those of its regions
    Look look;
    std::shared_ptr<const Paint> paint;  ///< for `Pattern::kModel`, if its file had colours
    Box rest_box;
    std::vector<Pin> pins;
    std::vector<Piece> pieces;  ///< none, once it has all been erased
    PieceId next_piece_id = 0;
    int next_vertex_id = 0;  ///< no two vertices of a body ever share an `Ancestry::id`
};

/// Moves and turns it as a whole, with its velocities and its pins. Its contacts are forgotten.
void move_rigidly(Body& body, const Frame& motion);

/// An element's weight in the solver's matrix, which for ARAP is 2 mu V.
inline double element_weight(const Solid& solid, const std::vector<Material>& materials, int e) {
    const CutMesh::Tag& tag = solid.tags[e];
    return materials[tag.material].stiffness() * solid.fraction(e).stiffness * tag.volume;
}

/// What an element gives to each of its corners: a fifth of its mass, unless it has been cut.
inline Vec5 corner_masses(const Solid& solid, const std::vector<Material>& materials, int e) {
    const CutMesh::Tag& tag = solid.tags[e];
    return materials[tag.material].density * tag.volume * solid.fraction(e).corners;
}

Eigen::VectorXd lumped_masses(const Solid& solid, const std::vector<Material>& materials);

}  // namespace choron
