#include "collision/convex_polytope.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>

#include "bodies/tolerances.h"

namespace choron {
namespace {

using FacetSet = std::uint64_t;

/// Sorts a surface's tetrahedra into flat facets.
class FacetFinder {
public:
    explicit FacetFinder(const Solid& solid)
        : skin_(*solid.skin),
          x_(skin_.rest.vertices),
          flatness_(kFlatness * solid.cell_size),
          least_area_(1e-9 * std::pow(solid.cell_size, 3)),
          facets_at_(x_.cols()) {}

    /// False if they are too many.
    bool find() {
        sum_cut_faces();
        for (int t = 0; t < skin_.rest.element_count(); ++t) {
            const int facet = skin_.cuts[t] == 0 ? uncut_facet(t) : cut_facet(t);
            if (facet >= ConvexPolytope::kMostFacets) return false;
            if (facet < 0) continue;
            for (const int point : skin_.rest.elements[t])
                facets_at_[point] |= FacetSet{1} << facet;
        }
        return true;
    }

    /// Whether each point lies on its own facets, and behind all the others.
    bool is_convex() const {
        for (int point = 0; point < x_.cols(); ++point) {
            for (std::size_t k = 0; k < facets.size(); ++k) {
                const double height = facets[k].signed_distance(x_.col(point));
                const bool is_own = (facets_at_[point] >> k & 1U) != 0;
                if ((is_own ? std::abs(height) : height) > flatness_) return false;
            }
        }
        return true;
    }

    /// The points that lie on more facets than any point near them, by their facets.
    std::map<FacetSet, int> corners() const {
        std::map<FacetSet, int> found;
        for (int point = 0; point < x_.cols(); ++point) {
            if (std::popcount(facets_at_[point]) >= 4) found.try_emplace(facets_at_[point], point);
        }
        const std::map<FacetSet, int> all = found;
        std::erase_if(found, [&](const auto& own) {
            return std::any_of(all.upper_bound(own.first), all.end(), [&](const auto& other) {
                return (other.first & own.first) == own.first;
            });
        });
        return found;
    }

    std::vector<Hyperplane> facets;

private:
    /// A cut's face is flat only to within what it snaps to, so its tetrahedra are taken together.
    struct CutFace {
        Vec4 normal = Vec4::Zero();
        Vec4 moment = Vec4::Zero();
        double area = 0.0;
        double cone = 0.0;  ///< four times the volume between it and the origin
        int facet = -1;
    };

    void sum_cut_faces() {
        for (int t = 0; t < skin_.rest.element_count(); ++t) {
            if (skin_.cuts[t] == 0) continue;
            const Tetrahedron& corners = skin_.rest.elements[t];
            const Vec4 normal = area_normal(x_, corners);
            Vec4 middle = Vec4::Zero();
            for (const int point : corners) middle += x_.col(point) / 4.0;
            CutFace& face = cut_faces_[skin_.cuts[t]];
            face.normal += normal;
            face.moment += normal.norm() * middle;
            face.area += normal.norm();
            face.cone += normal.dot(middle);
        }
    }

    /// The two lips of a slit enclose nothing, and are no facet.
    int cut_facet(int t) {
        CutFace& face = cut_faces_[skin_.cuts[t]];
        const bool is_slit = face.normal.norm() <= 1e-6 * face.area &&
                             std::abs(face.cone) <= 1e-3 * flatness_ * face.area;
        if (face.facet < 0 && !is_slit)
            face.facet = facet_through(face.moment / face.area, face.normal.normalized());
        return face.facet;
    }

    int uncut_facet(int t) {
        const Tetrahedron& corners = skin_.rest.elements[t];
        const Vec4 normal = area_normal(x_, corners);
        const double area = normal.norm();
        return area < least_area_ ? -1 : facet_through(x_.col(corners[0]), normal / area);
    }

    int facet_through(const Vec4& point, const Vec4& normal) {
        const auto known = std::ranges::find_if(facets, [&](const Hyperplane& facet) {
            return (facet.normal - normal).norm() < kFlatness &&
                   std::abs(facet.signed_distance(point)) < flatness_;
        });
        const auto index = static_cast<int>(known - facets.begin());
        if (known == facets.end()) facets.push_back(Hyperplane::through(point, normal));
        return index;
    }

    const Skin& skin_;
    const Points& x_;
    double flatness_;
    double least_area_;  ///< a smaller tetrahedron's normal is rounding
    std::vector<FacetSet> facets_at_;
    std::map<int, CutFace> cut_faces_;
};

/// Two vertices are the ends of an edge if no third lies on all the facets that they share.
std::vector<Simplex<2>> edges_among(const std::vector<FacetSet>& facets_at) {
    std::vector<Simplex<2>> edges;
    for (int a = 0; a < std::ssize(facets_at); ++a) {
        for (int b = 0; b < a; ++b) {
            const FacetSet shared = facets_at[a] & facets_at[b];
            const auto lies_on_it = [&](FacetSet own) { return (own & shared) == shared; };
            if (std::popcount(shared) >= 3 && std::ranges::count_if(facets_at, lies_on_it) == 2)
                edges.push_back({b, a});
        }
    }
    return edges;
}

}  // namespace

std::optional<ConvexPolytope> ConvexPolytope::of(const Solid& solid) {
    if (solid.is_sheet()) return std::nullopt;
    FacetFinder finder(solid);
    if (!finder.find() || !finder.is_convex()) return std::nullopt;
    const std::map<FacetSet, int> corners = finder.corners();
    if (corners.size() < 5 || corners.size() > kMostVertices) return std::nullopt;

    ConvexPolytope polytope{Points(4, std::ssize(corners)), std::move(finder.facets)};
    std::vector<FacetSet> facets_at;
    for (const auto& [facets, point] : corners) {
        polytope.vertices.col(std::ssize(facets_at)) = solid.skin->rest.vertices.col(point);
        facets_at.push_back(facets);
    }
    polytope.edges = edges_among(facets_at);

    std::vector<int> degrees(corners.size());
    for (const auto [a, b] : polytope.edges) {
        ++degrees[a];
        ++degrees[b];
    }
    if (std::ranges::min(degrees) < 4) return std::nullopt;
    return polytope;
}

void ConvexPolytope::move_origin_to(const Vec4& point) {
    vertices.colwise() -= point;
    for (Hyperplane& facet : facets) facet.offset -= facet.normal.dot(point);
}

}  // namespace choron
