#include "collision/surface_samples.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "base/indices.h"
#include "bodies/tolerances.h"
#include "math/float4.h"

namespace choron {
namespace {

/// The normals of the tetrahedra round a point, less those that are nearly the same.
class Tangents {
public:
    std::span<const Float4> normals() const { return {normals_.data(), count_}; }

    bool has(Float4 normal, float cosine) const {
        return std::ranges::any_of(normals(),
                                   [&](Float4 own) { return dot(own, normal) > cosine; });
    }

    void add(Float4 normal, float cosine) {
        if (count_ == normals_.size() || has(normal, cosine)) return;
        if (!has(normal, kSameContact)) ++faces;
        normals_[count_++] = normal;
    }

    int faces = 0;  ///< 1 in a flat part, 2 on a ridge, 3 on an edge, and more at a corner

private:
    std::array<Float4, 7> normals_;
    std::size_t count_ = 0;
};

class Clustering {
public:
    explicit Clustering(const Solid& solid)
        : solid_(solid),
          fine_(solid.skin->rest),
          is_caged_(solid.detail && !solid.is_affine()),
          tolerance_(static_cast<float>(
              std::max((is_caged_ ? kCageTolerance : kCutFaceTolerance) * solid.contact_scale,
                       kLeastCutFaceTolerance * solid.cell_size))),
          tangents_(fine_.vertex_count()),
          sample_of_(fine_.vertex_count()) {
        const Vec4 origin = solid.rest_bounds.centre();
        places_.reserve(fine_.vertex_count());
        for (const auto point : fine_.vertices.colwise())
            places_.push_back(to_floats(point - origin));
    }

    CoarseSurface run() {
        find_tangents();
        choose_samples();
        return contract();
    }

private:
    void find_tangents() {
        const double least_area =
            1e-5 * std::pow(std::min(solid_.contact_scale, solid_.finest().cell_size), 3);
        areas_.reserve(fine_.elements.size());
        for (const Tetrahedron& corners : fine_.elements) {
            const Vec4 normal = area_normal(fine_.vertices, corners);
            const double area = areas_.emplace_back(normal.norm());
            if (!(area > least_area)) continue;
            const Float4 unit = to_floats(normal / area);
            for (const int point : corners) tangents_[point].add(unit, is_caged_ ? 0.9F : 0.99F);
        }
    }

    /// The sample must lie in each of the point's faces, and face the same way there, or else one
    /// lip of a gash could be tied to the other.
    bool can_stand_for(int sample, int point) const {
        const Float4 move = places_[sample] - places_[point];
        return std::ranges::all_of(tangents_[point].normals(), [&](Float4 normal) {
            return std::abs(dot(normal, move)) <= tolerance_ &&
                   tangents_[sample].has(normal, kSameContact);
        });
    }

    /// In each zone the vertex itself goes first, then corners, edges and ridges, and among equals
    /// the nearest to the vertex. An affine fragment is all one zone.
    void choose_samples() {
        struct Entry {
            int zone;
            int rank;
            float distance;
            int point;
            auto operator<=>(const Entry&) const = default;
        };
        std::vector<Entry> entries;
        entries.reserve(places_.size());
        for (int point = 0; point < fine_.vertex_count(); ++point) {
            const EmbeddedView embedded = solid_.surface.points[point];
            const int zone = solid_.is_affine() ? 0 : main_vertex(embedded);
            const double distance =
                (solid_.mesh.vertices.col(zone) - fine_.vertices.col(point)).squaredNorm();
            entries.push_back({zone, embedded.terms.size() == 1 ? -10 : -tangents_[point].faces,
                               static_cast<float>(distance), point});
        }
        std::ranges::sort(entries);

        std::vector<int> samples;
        for (int zone = -1; const Entry& entry : entries) {
            if (std::exchange(zone, entry.zone) != entry.zone) samples.clear();
            int& best = sample_of_[entry.point] = entry.point;
            float least = solid_.detail
                              ? std::numeric_limits<float>::infinity()
                              : static_cast<float>(std::pow(kCutFaceSpacing * solid_.cell_size, 2));
            // A needle lies within the tolerance of all its faces, and would lose its tip.
            if (tangents_[entry.point].faces >= 4 && !is_caged_) least = std::pow(tolerance_, 2.0F);
            for (const int sample : samples) {
                const Float4 move = places_[sample] - places_[entry.point];
                if (dot(move, move) >= least || !can_stand_for(sample, entry.point)) continue;
                least = dot(move, move);
                best = sample;
            }
            if (best == entry.point) samples.push_back(best);
        }
    }

    /// Tetrahedra that come to have the same corners are added up with their signs.
    CoarseSurface contract() const {
        struct Image {
            Tetrahedron corners;
            int sign;
            int seed;
        };
        std::vector<Image> images;
        for (int t = 0; t < fine_.element_count(); ++t) {
            auto [a, b, c, d] = fine_.elements[t];
            std::tie(a, b, c, d) =
                std::tuple(sample_of_[a], sample_of_[b], sample_of_[c], sample_of_[d]);
            if (a == b || a == c || a == d || b == c || b == d || c == d) continue;
            Image& image = images.emplace_back(Image{{a, b, c, d}, 0, t});
            image.sign = sort_vertices(image.corners);
        }
        std::ranges::sort(images, {},
                          [](const Image& own) { return std::tie(own.corners, own.seed); });

        CoarseSurface coarse;
        for (auto first = images.begin(), last = first; first != images.end(); first = last) {
            int sum = 0;
            int seed = first->seed;
            for (; last != images.end() && last->corners == first->corners; ++last) {
                sum += last->sign;
                if (areas_[last->seed] > areas_[seed]) seed = last->seed;
            }
            if (sum < 0) reverse(first->corners);
            coarse.tetrahedra.insert(coarse.tetrahedra.end(), std::abs(sum), first->corners);
            coarse.seeds.insert(coarse.seeds.end(), std::abs(sum), seed);
        }
        return coarse;
    }

    const Solid& solid_;
    const SurfaceMesh& fine_;
    bool is_caged_;
    float tolerance_;
    std::vector<Float4> places_;
    std::vector<double> areas_;
    std::vector<Tangents> tangents_;
    std::vector<int> sample_of_;
};

}  // namespace

CoarseSurface sample_surface(const Solid& solid) {
    const Surface& surface = solid.surface;
    const auto is_cut = [](const Surface::Source& source) { return source.cut != 0; };
    const bool is_too_fine = std::ssize(surface.tetrahedra) > kFewTetrahedra &&
                             std::ranges::any_of(surface.sources, is_cut);
    if (!solid.is_sheet() && (solid.detail || is_too_fine)) {
        if (CoarseSurface coarse = Clustering(solid).run(); !coarse.tetrahedra.empty())
            return coarse;
    }
    return {surface.tetrahedra, indices(surface.tetrahedra.size())};
}

}  // namespace choron
