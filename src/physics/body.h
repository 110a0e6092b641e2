#pragma once

#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "geometry/cage.h"
#include "materials/material.h"
#include "math/bivector.h"
#include "physics/contact/touch.h"
#include "physics/cutting/crack.h"
#include "physics/cutting/incision.h"
#include "snapshot/snapshot.h"

namespace choron {

struct Hull;

/// The rest shape and topology of one connected piece, be it a sheet. It never changes, so states
/// share it.
struct Solid : Matter {
    /// The fine matter that rides in a solid which is a cage.
    struct Detail {
        std::shared_ptr<const Solid> solid;
        Grid grid;
        BlendList riders;
    };

    Solid(Matter matter, double crease_angle);

    /// Its surface is that of its detail, whose elements the surface's sources name.
    Solid(Matter cage, Detail fine);

    /// The matter that tools work on: its detail if it has any, or else its own.
    const Solid& finest() const { return detail ? *detail->solid : *this; }

    /// What is given at its vertices, such as their positions, at those of `finest`.
    Points at_finest(const Points& x) const { return detail ? detail->riders.at(x) : x; }

    /// The points that obstacles hold back: the surface's, and then the inner vertices, which a
    /// hard landing could otherwise push out through it.
    int contact_point_count() const { return surface.points.size() + inner_points.size(); }
    BlendView contact_point(int i) const {
        return i < surface.points.size() ? surface.points[i]
                                         : inner_points[i - surface.points.size()];
    }

    /// Round the contact points, with the vertices at x.
    Box bounds(const Points& x) const;

    /// It is made when it is first asked for.
    const Hull& hull() const;

    std::shared_ptr<const Detail> detail;
    std::shared_ptr<const Skin> skin;  ///< the surface at rest
    BlendList inner_points;
    double rest_volume;
    double size;  ///< the diagonal of its mesh's bounding box

    /// A cell, or the thickness if that is less. The tolerances of contact are parts of it.
    double contact_scale;

private:
    struct LazyHull {
        std::once_flag is_made;
        std::shared_ptr<const Hull> hull;
    };
    std::shared_ptr<LazyHull> lazy_ = std::make_shared<LazyHull>();
};

/// Holds vertices in place, or carries them along a screw motion from step `start` to `stop`.
struct Pin {
    Vec4 velocity = Vec4::Zero();
    Bivector spin = Bivector::Zero();
    Vec4 centre = Vec4::Zero();  ///< of the spin, at first; it travels with the velocity
    int start = 0;
    int stop = std::numeric_limits<int>::max();
    double time_moved = 0.0;

    /// From where its vertices began to where they are now.
    Frame placement() const;
};

struct PinnedVertex {
    int vertex;
    int pin;  ///< among its body's pins
    Vec4 origin;
};

/// The force on one of a solid's contact points, kept as the next step's first guess.
struct ContactForce {
    int point;
    Vec4 force;
};

/// Joins the moves of one tool. Senders choose positive ones, and scenes' scalpels negative.
using StrokeId = int;
inline constexpr StrokeId kNoStroke = 0;

/// A connected part of a body. Each has a system of equations of its own.
struct Piece {
    /// For each vertex, whether it is among the `pinned`.
    std::vector<bool> pinned_flags() const;

    bool touches_itself(BodyId its_body) const;

    PieceId id = 0;
    std::shared_ptr<const Solid> solid;
    Points x;
    Points v;
    std::vector<PinnedVertex> pinned;
    std::vector<ContactForce> contact_forces;  ///< from the floor
    std::vector<ContactForce> indenter_forces;
    std::vector<Touch> touches;  ///< with all else, in the order of `other` and then `features`
    int still_steps = 0;         ///< for which a rigid piece has been at rest
    int beat =
        0;  ///< counts its steps round and round, for searches that are made only now and then
    double leeway = 0.0;  ///< how much further a soft one can deform before it may touch itself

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
    BodyId id = 0;
    std::string name;
    Kind kind = Kind::kSoft;
    double restitution = 0.2;         ///< while it is rigid
    bool is_half_space = false;       ///< a static slab that stands for all below its rest y = 0
    std::vector<Material> materials;  ///< its own, and then those of its regions
    Look look;
    Box rest_box;
    std::vector<Pin> pins;
    std::vector<Piece> pieces;  ///< none, once it has all been erased
    PieceId next_piece_id = 0;
    int next_vertex_id = 0;  ///< no two vertices of a body ever share an `Ancestry::id`
};

/// An element's weight in the solver's matrix, which for ARAP is 2 mu V.
inline double element_weight(const Solid& solid, const std::vector<Material>& materials, int e) {
    const Matter::Tag& tag = solid.tags[e];
    return materials[tag.material].stiffness() * solid.filling(e).stiffness * tag.volume;
}

/// What an element gives to each of its corners: a fifth of its mass, unless it has been cut.
inline Vec5 corner_masses(const Solid& solid, const std::vector<Material>& materials, int e) {
    const Matter::Tag& tag = solid.tags[e];
    return materials[tag.material].density * tag.volume * solid.filling(e).corners;
}

Eigen::VectorXd lumped_masses(const Solid& solid, const std::vector<Material>& materials);

}  // namespace choron
