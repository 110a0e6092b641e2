#pragma once

#include <limits>
#include <span>
#include <vector>

#include "bodies/body.h"
#include "geometry/nearest_point.h"

namespace choron {

/// The matter round a point of a soft piece, by which a hand or a joint holds it.
///
/// In 4D a pull on one point lifts no body: it draws out a needle, which only grows longer on a
/// finer mesh. So a point is written as a weighted mean of all the vertices within reach, by
/// moving least squares. Under any affine motion, that mean is exactly the point. Vertex i has the
/// weight
///
///     w_i p(X_i)^T M^-1 p(X),    with    M = sum of w_j p(X_j) p(X_j)^T,
///
/// for the rest point X, where p(X) = (1, (X - centre) / reach), and w_i = m_i (1 - r_i^2)^2 at r_i
/// reaches from the centre.
struct Grip {
    /// It reaches at least so far, and takes in the whole element that holds the point.
    static Grip round(const NearestPoint& held, double least_radius, const Solid& solid,
                      const Eigen::VectorXd& masses);

    /// A point at rest, which may lie outside the grip.
    EmbeddedPoint point(const Vec4& rest) const;

    /// The deformation gradient that fits it best, with the vertices at x.
    Mat4 gradient(const Points& x) const;

    Vec4 centre;
    double reach = 0.0;
    std::vector<int> vertices;

    /// Each one's weight at the centre, and its gradient times the reach.
    std::vector<Vec5> shapes;
};

/// The edge of a tesseract with its volume, or of a cube if it is a sheet.
double breadth_of(const Solid& solid);

/// A point of the matter of one of some pieces.
struct Foothold {
    Vec4 rest_point() const { return nearest.point.at(piece->solid->mesh.vertices); }

    const Piece* piece = nullptr;  ///< null if none was found
    NearestPoint nearest;
};

Foothold nearest_at_rest(std::span<const Piece> pieces, const Vec4& rest_point);
Foothold nearest_now(std::span<const Piece> pieces, const Vec4& point,
                     double within = std::numeric_limits<double>::infinity());

}  // namespace choron
