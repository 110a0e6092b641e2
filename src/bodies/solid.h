#pragma once

#include <memory>
#include <optional>

#include "bodies/skin.h"
#include "geometry/cage.h"
#include "math/ball.h"
#include "math/box.h"

namespace choron {

/// The rest shape and topology of one connected piece, be it a sheet. It never changes, so states
/// share it.
struct Solid : CutMesh {
    /// The fine matter that is embedded in a solid which is a cage.
    struct Detail {
        std::shared_ptr<const Solid> solid;
        std::optional<Grid> grid;  ///< none if the cage is one pentachoron
        Embedding embedding;
        CageCells cells;  ///< they spare the next cut some work, and are not stored
    };

    /// What a cut did, if it left a solid in one piece.
    struct Delta {
        std::weak_ptr<const Solid> before;
        std::vector<int> elements;  ///< see `CutResult::changed`
    };

    Solid(CutMesh cut_mesh, double crease_angle);

    /// Its surface is that of its detail, whose elements the surface's sources name.
    Solid(CutMesh cage, Detail fine);

    /// The matter that tools work on: its detail if it has any, or else its own.
    const Solid& finest() const { return detail ? *detail->solid : *this; }

    /// See bodies/affine_fragment.h.
    bool is_affine() const { return detail && !detail->grid; }

    /// What is given at its vertices, such as their positions, at those of `finest`.
    Points at_finest(const Points& x) const { return detail ? detail->embedding.at(x) : x; }

    /// The points that obstacles hold back: the surface's, and then the inner vertices, which a
    /// hard landing could otherwise push out through it.
    int contact_point_count() const { return surface.points.size() + inner_points.size(); }
    EmbeddedView contact_point(int i) const {
        return i < surface.points.size() ? surface.points[i]
                                         : inner_points[i - surface.points.size()];
    }

    /// Round the contact points, with the vertices at x.
    Box bounds(const Points& x) const;

    /// Round all of it, but found from the vertices alone.
    Box loose_bounds(const Points& x) const;

    std::shared_ptr<const Detail> detail;
    std::shared_ptr<const Skin> skin;  ///< the surface at rest
    Delta delta;                       ///< it spares a comparison, and is not stored
    Embedding inner_points;
    double rest_volume;
    double rest_area;  ///< the 3D measure of its surface
    double size;       ///< the diagonal of its mesh's bounding box

    /// A cell, or the thickness if that is less. The tolerances of contact are parts of it.
    double contact_scale;

    Box rest_bounds;  ///< of its surface

    /// No point moves more than so many times as far as the vertices do. An affine fragment sticks
    /// out of its cage.
    double leverage = 1.0;

    /// The sphere that it stands for while it is rigid, if it is a whole ball.
    std::optional<Ball> ball;
};

}  // namespace choron
