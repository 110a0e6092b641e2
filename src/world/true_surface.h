#pragma once

#include <optional>
#include <vector>

#include "bodies/body.h"
#include "geometry/box_tree.h"
#include "math/hyperplane.h"

namespace choron {

/// A piece's whole surface as it stands, for measuring how deep points lie in it.
class TrueSurface {
public:
    explicit TrueSurface(const Piece& piece);

    const Points& points() const { return points_; }
    const std::vector<Tetrahedron>& tetrahedra() const { return solid_.surface.tetrahedra; }
    const Box& box() const { return box_; }
    bool is_sheet() const { return solid_.is_sheet(); }

    /// A rigid ball is its sphere.
    const std::optional<Ball>& ball() const { return ball_; }

    const std::vector<Simplex<2>>& edges();

    /// At most 32 hyperplanes that it lies behind. No point is deeper in it than behind each.
    const std::vector<Hyperplane>& bounds();

    /// From a point to the surface, negative inside.
    double signed_distance(const Vec4& point);

    /// How deep a point lies inside, if that is more than `least`, and otherwise `least`.
    double depth(const Vec4& point, double least);

    /// The same for the deepest point of a soft surface within its own piece.
    double depth_in_itself(double least);

private:
    const BoxTree& tree();
    bool is_within(const Vec4& point, double distance);

    /// To the nearest of the tetrahedra that `counts` is true of.
    double distance(const Vec4& point, const std::function<bool(int)>& counts);

    /// How many times it winds round a point: 1 inside, and 0 outside.
    int winding(const Vec4& point);

    const Piece& piece_;
    const Solid& solid_;
    Points points_;
    Box box_;
    std::optional<Ball> ball_;
    std::optional<BoxTree> tree_;
    std::vector<Simplex<2>> edges_;
    std::vector<Hyperplane> bounds_;
};

}  // namespace choron
