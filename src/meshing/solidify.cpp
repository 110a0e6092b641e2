#include "meshing/solidify.h"

#include <fmt/core.h>

#include <cmath>

#include "base/notices.h"
#include "geometry/adjacency.h"
#include "meshing/fill.h"
#include "meshing/generalised_winding.h"
#include "meshing/grid_fill.h"
#include "meshing/repair.h"
#include "meshing/shells.h"
#include "meshing/simplify.h"
#include "meshing/star_fill.h"
#include "meshing/winding.h"

namespace choron {
namespace {

/// Holes are small while their lids add no more than this part to the surface's area.
constexpr double kSmallHoles = 0.12;

/// Larger ones get lids only if those give this part of the same solid as the winding number.
constexpr double kLeastAgreement = 0.85;

/// A 4D surface whose lids would add more than this to it is a sheet.
constexpr double kMostLids4D = 0.6;

/// Parts that cross make far more elements than their triangles would alone.
constexpr int kMostCrossingTriangles = 12'000;

/// A 3D grid is fine, and its surface is then simplified and filled as a file's would be.
constexpr int kGridElements3D = 150'000;
constexpr int kRemeshedTriangles = 5000;
constexpr int kGridElements4D = 30'000;

/// In the crook of a bent sheet the winding number is over a half too, but not by much.
constexpr double kLeastMeanWinding = 0.65;

IsInside generalised_inside(const TriMesh& surface) {
    return [winding = GeneralisedWinding(surface)](const Vec4& x) {
        return std::abs(winding.at(x)) > 0.5;
    };
}

bool is_sheet(const TriMesh& surface) {
    const GeneralisedWinding winding(surface);
    double excess = 0.0;
    for (const Vec4& x : samples_in(Box::around(surface.vertices))) {
        if (const double own = std::abs(winding.at(x)); own > 0.5)
            excess += own - kLeastMeanWinding;
    }
    return excess <= 0.0;
}

/// For a surface that cannot be oriented.
IsInside odd_inside(const SurfaceMesh& surface) {
    return [winding = Winding<4>(surface)](const Vec4& x) {
        return winding.crossings(x).size() % 2 == 1;
    };
}

template <std::size_t N>
IsInside closed_inside(const Mesh<N>& surface) {
    return [winding = Winding<N>(surface)](const Vec4& x) { return winding.at(x) != 0; };
}

bool mostly_agree(const IsInside& one, const IsInside& other, const Box& box) {
    double both = 0.0;
    double either = 0.0;
    for (const Vec4& x : samples_in(box)) {
        const int count = (one(x) ? 1 : 0) + (other(x) ? 1 : 0);
        both += count == 2 ? 1.0 : 0.0;
        either += count > 0 ? 1.0 : 0.0;
    }
    return both > kLeastAgreement * either;
}

template <std::size_t N>
class Solidifier {
public:
    Solidifier(const Mesh<N>& surface, const FillOptions& options)
        : options_(options), box_(Box::around(surface.vertices)) {}

    TetMesh solid_in(TriMesh surface) const {
        const TriMesh given = surface;
        const bool is_one_sided = orient_alike(surface.elements).is_one_sided;
        if (is_one_sided) surface = given;
        TriMesh closed = surface;
        const Lids lids = is_one_sided ? Lids() : close_holes(closed);
        if (!is_one_sided && face_outwards(closed) &&
            (lids.share <= kSmallHoles ||
             mostly_agree(closed_inside(closed), generalised_inside(surface), box_))) {
            warn_of(lids);
            const std::optional<SelfIntersection> overlap = find_self_intersection(closed);
            if (overlap && overlap->share > kLargeSelfIntersection)
                simplify(closed, kMostCrossingTriangles);
            return solid_in_closed(closed, overlap);
        }
        if (is_sheet(surface)) throw encloses_nothing();
        return on_grid(generalised_inside(surface),
                       is_one_sided ? "the surface is one-sided"
                                    : "the surface is open, or the file is cut off");
    }

    SolidMesh solid_in(SurfaceMesh surface) const {
        if (orient_alike(surface.elements).is_one_sided)
            return on_grid(odd_inside(surface), "the surface is one-sided");
        if (face_outwards(surface))
            return solid_in_closed(surface, find_self_intersection(surface));
        const Lids lids = close_holes(surface);
        if (lids.share > kMostLids4D || !face_outwards(surface)) throw encloses_nothing();
        warn_of(lids);
        return solid_in_closed(surface, find_self_intersection(surface));
    }

private:
    void warn(const std::string& message) const { Listener::warn(options_.place, message); }

    void warn_of(const Lids& lids) const {
        if (lids.share <= 1e-6) return;
        warn(fmt::format("the surface is open{}; closed {} hole{} with {} border {}",
                         lids.share > kSmallHoles ? ", or the file is cut off" : "", lids.holes,
                         lids.holes == 1 ? "" : "s", lids.edges, N == 3 ? "edges" : "faces"));
    }

    Error encloses_nothing() const {
        return {options_.place,
                "the surface encloses nothing: it is flat, or a sheet, or the file is cut off"};
    }

    std::optional<Mesh<N + 1>> exactly(const Mesh<N>& surface, int most_elements) const {
        return fill(surface, std::min(surface.vertex_count() / 2, options_.inner_vertices),
                    most_elements);
    }

    Mesh<N + 1> solid_in_closed(const Mesh<N>& surface,
                                const std::optional<SelfIntersection>& overlap) const {
        if (overlap && !options_.expects_overlaps)
            warn(overlap->message<N>() + "; all that it encloses was merged");
        if (!overlap && surface.vertex_count() < kFewVertices<N>) {
            // Thin cones will do only for a polytope, which has no more than its corners to show.
            if (auto cones = fill_from_centre(surface)) return std::move(*cones);
        }
        const int most =
            overlap ? std::min(kMaxElements, 150'000 + 25 * surface.element_count()) : kMaxElements;
        if (auto solid = exactly(surface, most)) return std::move(*solid);
        const char* const cause = "an exact fill would be too large";
        if constexpr (N == 4) {
            if (auto star = fill_star(surface)) {
                warn_of_winding(cause);
                return std::move(*star);
            }
        }
        return on_grid(closed_inside(surface), cause);
    }

    void warn_of_winding(std::string_view cause) const {
        warn(fmt::format("{}, so it was filled by its winding number, which loses fine detail",
                         cause));
    }

    Mesh<N + 1> on_grid(const IsInside& is_inside, std::string_view cause) const {
        const bool is_flat = box_.size().head<N>().minCoeff() <= 1e-6 * box_.size().maxCoeff();
        Mesh<N + 1> solid =
            is_flat ? Mesh<N + 1>()
                    : fill_on_grid<N>(box_, is_inside, N == 3 ? kGridElements3D : kGridElements4D);
        if (solid.elements.empty()) throw encloses_nothing();
        warn_of_winding(cause);
        if constexpr (N == 3) {
            TriMesh surface = outer_facets(solid);
            simplify(surface, kRemeshedTriangles);
            return exactly(surface, solid.element_count()).value_or(solid);
        }
        return solid;
    }

    const FillOptions& options_;
    Box box_;
};

}  // namespace

template <std::size_t N>
Mesh<N + 1> solidified(Mesh<N> surface, const FillOptions& options) {
    Listener::tell_stage("Checking its surface");
    const Solidifier<N> solidifier(surface, options);
    return solidifier.solid_in(std::move(surface));
}

template TetMesh solidified(TriMesh, const FillOptions&);
template SolidMesh solidified(SurfaceMesh, const FillOptions&);

}  // namespace choron
