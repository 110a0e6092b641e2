#include "geometry/cutting/resurface.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <utility>

#include "geometry/cutting/cell.h"

namespace choron {
namespace {

/// Gathers tetrahedra, and joins the points that are the same mean of the same vertices. The two
/// lips of a gash have different vertices, so they stay apart.
class SurfaceBuilder {
public:
    SurfaceBuilder(const CutMesh& cut_mesh, const Surface& old)
        : cut_mesh_(cut_mesh),
          old_(old),
          point_of_old_(old.points.size(), -1),
          last_in_bucket_(std::bit_ceil(old.points.size() + cut_mesh.facets.size() / 8), -1) {
        surface_.points.reserve_like(old.points);
        surface_.tetrahedra.reserve(old.tetrahedra.size() + old.tetrahedra.size() / 4);
        surface_.sources.reserve(surface_.tetrahedra.capacity());
    }

    /// All the old ones must come before any new one.
    void keep(int t) {
        Tetrahedron tetrahedron = old_.tetrahedra[t];
        for (int& point : tetrahedron) {
            if (point_of_old_[point] < 0) point_of_old_[point] = add_point(old_.points[point]);
            point = point_of_old_[point];
        }
        surface_.tetrahedra.push_back(tetrahedron);
        surface_.sources.push_back(old_.sources[t]);
    }

    void add_facet(const Facet& facet) {
        const Pentachoron origins = cut_mesh_.origins(facet.inner);
        cut_mesh_.lattice.triangulate(facet.face, [&](std::span<const int> points, int sign) {
            Tetrahedron tetrahedron{};
            std::ranges::transform(points, tetrahedron.begin(), [&](int point) {
                return find_point(facet.inner, origins, cut_mesh_.lattice.point(point));
            });
            if (sign < 0) std::swap(tetrahedron[0], tetrahedron[1]);
            surface_.tetrahedra.push_back(tetrahedron);
            surface_.sources.push_back({facet.inner, facet.cut});
        });
    }

    /// For sheets, whose cells are their surface.
    void add_simplex(int element, const InnerSimplex& simplex) {
        Tetrahedron& tetrahedron = surface_.tetrahedra.emplace_back();
        for (int i = 0; i < 4; ++i) tetrahedron[i] = find_point(element, simplex.col(i));
        surface_.sources.push_back({element});
    }

    Surface finish() { return std::move(surface_); }

private:
    int& bucket_of(EmbeddedView point) {
        const auto [vertex, weight] = point.terms[0];
        const std::uint64_t key =
            (std::bit_cast<std::uint64_t>(weight) ^ point.terms.back().vertex) *
            0x9e3779b97f4a7c15U;
        return last_in_bucket_[((key >> 32U) + vertex) & (last_in_bucket_.size() - 1)];
    }

    int add_point(EmbeddedView point) {
        const int index = surface_.points.add(point.terms);
        next_in_bucket_.push_back(std::exchange(bucket_of(point), index));
        return index;
    }

    int find_point(int element, const Pentachoron& origins, const LatticePoint& point) {
        // The terms keep the order of their origins, which is the same in every element.
        std::array<VertexWeight, 5> terms{};
        for (int i = 0; i < point.count; ++i) {
            terms[i] = {cut_mesh_.mesh.elements[element][corner_of(origins, point.origins[i])],
                        point.weights[i]};
        }
        return find_point({std::span(terms).first(point.count)});
    }

    int find_point(int element, const Vec5& weights) {
        EmbeddedPoint wanted;
        for (int i = 0; i < 5; ++i) {
            if (weights[i] != 0.0)
                wanted.terms.push_back({cut_mesh_.mesh.elements[element][i], weights[i]});
        }
        std::ranges::sort(wanted.terms, {}, [&](const VertexWeight& term) {
            return cut_mesh_.ancestry[term.vertex].origin;
        });
        return find_point({wanted.terms});
    }

    int find_point(EmbeddedView wanted) {
        for (int i = bucket_of(wanted); i >= 0; i = next_in_bucket_[i]) {
            if (std::ranges::equal(surface_.points[i].terms, wanted.terms)) return i;
        }
        return add_point(wanted);
    }

    const CutMesh& cut_mesh_;
    const Surface& old_;
    Surface surface_;
    std::vector<int> point_of_old_;
    std::vector<int> last_in_bucket_;  ///< a hash table of the points
    std::vector<int> next_in_bucket_;
};

/// The bare facets of the stale elements, to which are added those whose facets have been split.
std::vector<Facet*> stale_facets(CutMesh& cut_mesh, int old_faces, const LevelSet& level_set,
                                 const OneRing& ring, std::vector<char>& is_stale) {
    for (const int e : level_set.elements) is_stale[e] = 1;
    std::vector<Facet*> facets;
    bool meets_old_gash = false;
    for (const int f : ring.facets) {
        Facet& facet = cut_mesh.facets[f];
        if (!facet.is_bare()) continue;
        const bool shares_an_edge = ring.shared_corners[facet.inner] >= 2;
        if (!shares_an_edge && is_stale[facet.inner] == 0) continue;
        facets.push_back(&facet);
        meets_old_gash |= facet.cut != 0 && facet.cut != level_set.cut;
    }
    for (Facet* facet : facets) {
        // A cut can only split its own faces from the other lip of an old gash.
        const Face face = cut_mesh.face_of(*facet);
        if (is_stale[facet->inner] != 0 || (facet->cut == level_set.cut && !meets_old_gash))
            continue;
        if (cut_mesh.lattice.has_changed(face, old_faces)) is_stale[facet->inner] = 1;
    }
    std::erase_if(facets, [&](const Facet* facet) { return is_stale[facet->inner] == 0; });
    return facets;
}

void add_sheet_cells(const CutMesh& cut_mesh, const std::vector<char>& is_stale,
                     SurfaceBuilder& builder) {
    std::map<int, Chain> cells;
    for (const Facet& facet : cut_mesh.facets) {
        for (const int e : {facet.inner, facet.outer}) {
            if (e >= 0 && is_stale[e] != 0) cells[e].push_back(outward_face(facet, e));
        }
    }
    for (const auto& [e, facets] : cells) {
        if (cut_mesh.tags[e].fraction == 0) {
            builder.add_simplex(e, Mat5::Identity());
            continue;
        }
        for (const InnerSimplex& simplex : triangulate_cell(cut_mesh, e, facets))
            builder.add_simplex(e, simplex);
    }
}

}  // namespace

void resurface(CutMesh& cut_mesh, const CutMesh& old, const LevelSet& level_set,
               const OneRing& ring, const std::vector<int>& changed) {
    std::vector<char> is_stale(cut_mesh.mesh.elements.size());
    for (const int e : changed) is_stale[e] = 1;
    std::vector<Facet*> facets;
    if (!cut_mesh.is_sheet())
        facets = stale_facets(cut_mesh, old.lattice.face_count(), level_set, ring, is_stale);

    SurfaceBuilder builder(cut_mesh, old.surface);
    for (int t = 0; t < std::ssize(old.surface.tetrahedra); ++t) {
        if (is_stale[old.surface.sources[t].element] == 0) builder.keep(t);
    }
    for (const Facet* facet : facets) builder.add_facet(*facet);
    if (cut_mesh.is_sheet()) add_sheet_cells(cut_mesh, is_stale, builder);
    cut_mesh.surface = builder.finish();
}

}  // namespace choron
