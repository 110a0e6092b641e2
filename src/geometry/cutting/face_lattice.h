#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "base/shared_vector.h"
#include "geometry/mesh.h"

namespace choron {

/// A point, edge, polygon or polyhedron of a `FaceLattice`. Its negative is the same face
/// reversed, and 0 is none.
using Face = int;

/// A sum of oriented faces of one dimension.
using Chain = std::vector<Face>;

/// A point, as a weighted mean of vertices of the mesh before any cut.
struct LatticePoint {
    int count = 0;
    Pentachoron origins{};  ///< ascending
    std::array<double, 5> weights{};

    /// Its barycentric coordinates in an element that it lies in, given its corners' origins.
    Vec5 in(const Pentachoron& corners) const;
};

/// A function that is linear in one element. A cut runs where it is zero.
struct Level {
    Pentachoron origins;  ///< of the element's corners
    Vec5 values;
    double tolerance;  ///< a point that is nearer to zero than this lies in the cut

    /// Which sides of the cut some faces reach, for as long as one set of levels serves all their
    /// elements. A face is asked about by each of its neighbours in turn.
    struct Memo {
        struct Entry {
            Face face = 0;
            unsigned reached = 0;
        };
        std::vector<Entry> entries;  ///< indexed by face, modulo a size that is a power of two
    };
    Memo* memo = nullptr;

    double at(const LatticePoint& point) const;
};

/// The convex faces into which cuts divide a mesh. Each is known by its boundary.
///
/// Neighbours share their faces, and a face that is split forwards to its two halves. So where a
/// cut ends, the uncut elements beyond it see the new points too, and surfaces have no T-junctions.
/// All is done by adding chains, so a surface stays closed whatever rounding does to the signs.
class FaceLattice {
public:
    /// The face that these vertices of the uncut mesh span, oriented by their order.
    Face simplex(std::span<const int> origins);

    /// Faces whose boundary is that of `chain`: a lid for it. They are of the chain's dimension.
    Chain cap(const Chain& chain);

    /// What of a face lies below a cut, above it, and in it.
    struct Division {
        Chain below;
        Chain above;
        Chain within;
    };

    /// Splits the face if it has to, and adds its parts to the division.
    void divide(Face face, const Level& level, Division& division);

    /// Calls `visit(points, sign)` for each simplex of a triangulation of the face, which agrees
    /// with that of every other face where they meet. A face is the cone from its oldest point.
    template <class Visit>
    void triangulate(Face face, Visit visit) const {
        Tetrahedron points{};
        pull(face, 0, points, visit);
    }

    /// A lattice of only these faces, which are renumbered, and of the simplices that are made of
    /// these origins, which ascend.
    FaceLattice part(std::span<Face> faces, std::span<const int> origins) const;

    int face_count() const { return nodes_.size(); }

    /// Whether the face, or any face on its boundary, has been split since there were so many.
    bool has_changed(Face face, int since) const;

    const LatticePoint& point(int index) const { return points_[index]; }

    /// The oldest of a face's points.
    int apex(Face face) const { return node(face).apex; }

    struct Node {
        int apex = 0;
        int first_side = 0;
        Face first_half = 0;  ///< the second is the next face
        std::uint16_t sides = 0;
        std::uint16_t dimension = 0;
    };

    /// Of a tree that finds simplices by their sorted origins.
    struct Branch {
        int origin = 0;
        Face face = 0;
        int first_child = -1;
        int next_sibling = -1;
    };

    /// A face, and the origins of an element that it bounds.
    struct Placement {
        Face face;
        Pentachoron origins;
    };

    /// Whether it can be walked: each index is in range, each step down leads to a face of a lower
    /// dimension or to a later half, and these faces have this dimension and lie in their elements.
    /// One that has been read from a file may not be so.
    bool is_sound(std::span<const Placement> placements, int dimension) const;

    /// All that it consists of, for storing.
    auto tables() { return std::tie(points_, nodes_, sides_, roots_, branches_); }

private:
    const Node& node(Face face) const { return nodes_[std::abs(face) - 1]; }
    static int sign(Face face) { return face < 0 ? -1 : 1; }

    /// Visits the parts of a face that have not been split.
    template <class Visit>
    void for_each_part(Face face, const Visit& visit) const {
        const Face half = node(face).first_half;
        if (half == 0) return visit(face);
        for_each_part(sign(face) * half, visit);
        for_each_part(sign(face) * (half + 1), visit);
    }

    /// Visits the parts of a face's boundary that have not been split.
    template <class Visit>
    void for_each_side(Face face, const Visit& visit) const {
        const Node own = node(face);
        for (int i = 0; std::cmp_less(i, own.sides); ++i) {
            for_each_part(sign(face) * sides_[own.first_side + i], visit);
        }
    }

    /// The pulling triangulation: the cone from the oldest point over the sides that lack it.
    template <class Visit>
    void pull(Face whole, int depth, Tetrahedron& points, Visit& visit) const {
        for_each_part(whole, [&](Face face) {
            const Node& own = node(face);
            if (depth > 0 && own.apex == points[depth - 1]) return;
            points[depth] = own.apex;
            if (own.dimension == 0)
                return visit(std::span<const int>(points.data(), depth + 1), sign(face));
            for (int i = 0; std::cmp_less(i, own.sides); ++i) {
                pull(sign(face) * sides_[own.first_side + i], depth + 1, points, visit);
            }
        });
    }

    bool has_face(Face face, int dimension) const {
        return face != 0 && face >= -face_count() && face <= face_count() &&
               std::cmp_equal(node(face).dimension, dimension);
    }

    /// For each face, the origins of all its points, and -1 in the places that are left.
    using Supports = std::vector<Pentachoron>;

    bool is_sound(Face face) const;
    std::optional<Supports> find_supports() const;
    bool is_tree_sound(const Supports& supports) const;

    Face add_point(const LatticePoint& point);
    Face add_face(std::span<const Face> sides);
    int find_branch(std::span<const int> origins);
    Face sorted_simplex(std::span<const int> origins);
    unsigned sides_reached(Face face, const Level& level) const;
    unsigned find_sides_reached(Face face, const Level& level) const;
    Face split_edge(Face edge, const Level& level);
    Face split(Face face, const Level& level);

    SharedVector<LatticePoint> points_;
    SharedVector<Node> nodes_;
    SharedVector<Face> sides_;
    SharedVector<int> roots_;  ///< each origin's branch, or -1
    SharedVector<Branch> branches_;
};

}  // namespace choron
