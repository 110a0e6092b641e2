#include "geometry/cutting/resurface.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <utility>

#include "geometry/cutting/cell.h"

namespace choron {
namespace {

/// Gathers tetrahedra, and joins the points that are the same blend of the same vertices. The two
/// lips of a gash have different vertices, so they stay apart.
class SurfaceBuilder {
public:
    SurfaceBuilder(const Matter& matter, const Surface& old)
        : matter_(matter),
          old_(old),
          point_of_old_(old.points.size(), -1),
          last_in_bucket_(std::bit_ceil(old.points.size() + matter.walls.size() / 8), -1) {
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

    void add_wall(const Wall& wall) {
        const Pentachoron origins = matter_.origins(wall.inner);
        matter_.lattice.triangulate(wall.face, [&](std::span<const int> points, int sign) {
            Tetrahedron tetrahedron{};
            std::ranges::transform(points, tetrahedron.begin(), [&](int point) {
                return find_point(wall.inner, origins, matter_.lattice.point(point));
            });
            if (sign < 0) std::swap(tetrahedron[0], tetrahedron[1]);
            surface_.tetrahedra.push_back(tetrahedron);
            surface_.sources.push_back({wall.inner, wall.cut});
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
    int& bucket_of(BlendView point) {
        const auto [vertex, weight] = point.terms[0];
        const std::uint64_t key =
            (std::bit_cast<std::uint64_t>(weight) ^ point.terms.back().vertex) *
            0x9e3779b97f4a7c15U;
        return last_in_bucket_[((key >> 32U) + vertex) & (last_in_bucket_.size() - 1)];
    }

    int add_point(BlendView point) {
        const int index = surface_.points.add(point.terms);
        next_in_bucket_.push_back(std::exchange(bucket_of(point), index));
        return index;
    }

    int find_point(int element, const Pentachoron& origins, const LatticePoint& point) {
        // The terms keep the order of their origins, which is the same in every element.
        std::array<BlendTerm, 5> terms{};
        for (int i = 0; i < point.count; ++i) {
            terms[i] = {matter_.mesh.elements[element][corner_of(origins, point.origins[i])],
                        point.weights[i]};
        }
        return find_point({std::span(terms).first(point.count)});
    }

    int find_point(int element, const Vec5& weights) {
        Blend wanted;
        for (int i = 0; i < 5; ++i) {
            if (weights[i] != 0.0)
                wanted.terms.push_back({matter_.mesh.elements[element][i], weights[i]});
        }
        std::ranges::sort(wanted.terms, {}, [&](const BlendTerm& term) {
            return matter_.ancestry[term.vertex].origin;
        });
        return find_point({wanted.terms});
    }

    int find_point(BlendView wanted) {
        for (int i = bucket_of(wanted); i >= 0; i = next_in_bucket_[i]) {
            if (std::ranges::equal(surface_.points[i].terms, wanted.terms)) return i;
        }
        return add_point(wanted);
    }

    const Matter& matter_;
    const Surface& old_;
    Surface surface_;
    std::vector<int> point_of_old_;
    std::vector<int> last_in_bucket_;  ///< a hash table of the points
    std::vector<int> next_in_bucket_;
};

/// The bare walls of the stale elements, to which are added those whose walls have been split.
std::vector<Wall*> stale_walls(Matter& matter, int old_faces, const Section& section,
                               const Vicinity& vicinity, std::vector<char>& is_stale) {
    for (const int e : section.elements) is_stale[e] = 1;
    std::vector<Wall*> walls;
    bool meets_old_gash = false;
    for (const int w : vicinity.walls) {
        Wall& wall = matter.walls[w];
        if (!wall.is_bare()) continue;
        const bool shares_an_edge = vicinity.shared_corners[wall.inner] >= 2;
        if (!shares_an_edge && is_stale[wall.inner] == 0) continue;
        walls.push_back(&wall);
        meets_old_gash |= wall.cut != 0 && wall.cut != section.cut;
    }
    for (Wall* wall : walls) {
        // A cut can only split its own faces from the other lip of an old gash.
        const Face face = matter.face_of(*wall);
        if (is_stale[wall->inner] != 0 || (wall->cut == section.cut && !meets_old_gash)) continue;
        if (matter.lattice.has_changed(face, old_faces)) is_stale[wall->inner] = 1;
    }
    std::erase_if(walls, [&](const Wall* wall) { return is_stale[wall->inner] == 0; });
    return walls;
}

void add_sheet_cells(const Matter& matter, const std::vector<char>& is_stale,
                     SurfaceBuilder& builder) {
    std::map<int, Chain> cells;
    for (const Wall& wall : matter.walls) {
        for (const int e : {wall.inner, wall.outer}) {
            if (e >= 0 && is_stale[e] != 0) cells[e].push_back(outward_face(wall, e));
        }
    }
    for (const auto& [e, walls] : cells) {
        if (matter.tags[e].filling == 0) {
            builder.add_simplex(e, Mat5::Identity());
            continue;
        }
        for (const InnerSimplex& simplex : triangulate_cell(matter, e, walls))
            builder.add_simplex(e, simplex);
    }
}

}  // namespace

void resurface(Matter& matter, const Matter& old, const Section& section, const Vicinity& vicinity,
               const std::vector<int>& changed) {
    std::vector<char> is_stale(matter.mesh.elements.size());
    for (const int e : changed) is_stale[e] = 1;
    std::vector<Wall*> walls;
    if (!matter.is_sheet())
        walls = stale_walls(matter, old.lattice.face_count(), section, vicinity, is_stale);

    SurfaceBuilder builder(matter, old.surface);
    for (int t = 0; t < std::ssize(old.surface.tetrahedra); ++t) {
        if (is_stale[old.surface.sources[t].element] == 0) builder.keep(t);
    }
    for (const Wall* wall : walls) builder.add_wall(*wall);
    if (matter.is_sheet()) add_sheet_cells(matter, is_stale, builder);
    matter.surface = builder.finish();
}

}  // namespace choron
