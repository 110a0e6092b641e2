#include "geometry/coarsening.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace choron {
namespace {

/// No edge grows longer than so many spacings.
constexpr double kLongestMergedEdge = 2.5;

/// A vertex stays if it cannot merge into one of so many of its nearest neighbours.
constexpr std::size_t kMostMergeTries = 6;

/// Tetrahedra whose normals have a larger cosine than this lie in one face.
constexpr double kSameFaceCosine = 0.9;

class Coarsener {
public:
    Coarsener(const SurfaceMesh& fine, Coarseness coarseness)
        : x_(fine.vertices),
          coarseness_(coarseness),
          tetrahedra_(fine.elements),
          normals_(4, fine.element_count()),
          is_gone_(fine.elements.size()),
          stars_(x_.cols()),
          seen_from_(x_.cols(), -1) {
        for (int t = 0; t < fine.element_count(); ++t) {
            normals_.col(t) = area_normal(x_, tetrahedra_[t]).normalized();
            for (const int vertex : tetrahedra_[t]) add_to_star(vertex, t);
        }
    }

    void try_to_remove(int vertex) {
        if (stars_[vertex].empty()) return;
        std::erase_if(stars_[vertex], [&](int t) { return is_gone_[t] != 0; });
        find_candidates(vertex);
        for (const auto& [distance, other] : candidates_) {
            if (can_merge(vertex, other)) return merge(vertex, other);
        }
    }

    CoarseSurface result() const {
        CoarseSurface coarse;
        for (int t = 0; t < std::ssize(tetrahedra_); ++t) {
            if (is_gone_[t] != 0) continue;
            coarse.tetrahedra.push_back(tetrahedra_[t]);
            coarse.seeds.push_back(t);
        }
        return coarse;
    }

private:
    void add_to_star(int vertex, int t) {
        if (stars_[vertex].empty()) stars_[vertex].reserve(48);
        stars_[vertex].push_back(t);
    }

    bool has(int t, int vertex) const {
        const auto [a, b, c, d] = tetrahedra_[t];
        return a == vertex || b == vertex || c == vertex || d == vertex;
    }

    void find_candidates(int vertex) {
        candidates_.clear();
        neighbours_.clear();
        seen_from_[vertex] = vertex;
        for (const int t : stars_[vertex]) {
            for (const int other : tetrahedra_[t]) {
                if (std::exchange(seen_from_[other], vertex) == vertex) continue;
                neighbours_.push_back(other);
                const double distance = (x_.col(other) - x_.col(vertex)).squaredNorm();
                if (distance < std::pow(coarseness_.spacing, 2))
                    candidates_.emplace_back(distance, other);
            }
        }
        std::ranges::sort(candidates_);
        candidates_.resize(std::min(candidates_.size(), kMostMergeTries));
    }

    /// The other must be in each face that the vertex is in, or else one lip of a slit could be
    /// tied to the other.
    bool can_merge(int vertex, int other) {
        const double longest = std::pow(kLongestMergedEdge * coarseness_.spacing, 2);
        const auto is_far = [&](int i) {
            return (x_.col(i) - x_.col(other)).squaredNorm() > longest;
        };
        if (std::ranges::any_of(neighbours_, is_far)) return false;

        std::vector<int>& star = stars_[vertex];
        const auto growing = std::ranges::partition(star, [&](int t) { return has(t, other); });
        const std::span vanishing(star.begin(), growing.begin());
        return std::ranges::all_of(growing, [&](int t) {
            const auto is_alike = [&](int s) {
                return normals_.col(s).dot(normals_.col(t)) > kSameFaceCosine;
            };
            return can_grow(t, vertex, other) && std::ranges::any_of(vanishing, is_alike);
        });
    }

    /// Whether it keeps its plane and its side with one corner moved.
    bool can_grow(int t, int from, int to) const {
        Tetrahedron corners = tetrahedra_[t];
        std::ranges::replace(corners, from, to);
        const Vec4 normal = normals_.col(t);
        return thickness(x_, corners, normal) < coarseness_.tolerance &&
               area_normal(x_, corners).dot(normal) > 1e-9 * std::pow(coarseness_.spacing, 3);
    }

    void merge(int vertex, int other) {
        for (const int t : std::exchange(stars_[vertex], {})) {
            if (has(t, other)) {
                is_gone_[t] = 1;
            } else {
                std::ranges::replace(tetrahedra_[t], vertex, other);
                add_to_star(other, t);
            }
        }
    }

    const Points& x_;
    Coarseness coarseness_;
    std::vector<Tetrahedron> tetrahedra_;
    Points normals_;  ///< as they were at first
    std::vector<char> is_gone_;
    std::vector<std::vector<int>> stars_;  ///< the tetrahedra round each vertex

    std::vector<int> seen_from_;   ///< the last vertex to have each as a neighbour
    std::vector<int> neighbours_;  ///< all neighbours of one vertex

    /// Those to try, with their squared distances.
    std::vector<std::pair<double, int>> candidates_;
};

}  // namespace

CoarseSurface coarsened(const SurfaceMesh& fine, Coarseness coarseness) {
    Coarsener coarsener(fine, coarseness);
    for (int vertex = 0; vertex < fine.vertex_count(); ++vertex) coarsener.try_to_remove(vertex);
    return coarsener.result();
}

}  // namespace choron
