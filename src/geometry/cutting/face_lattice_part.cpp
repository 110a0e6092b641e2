// Takes what one fragment needs out of a lattice.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "geometry/cutting/face_lattice.h"

namespace choron {
namespace {

/// Some of the numbers below a bound, which are renumbered in their order.
class Subset {
public:
    explicit Subset(int bound) : words_(bound / 64 + 1) {}

    /// Returns whether it is new.
    bool add(int item) {
        const std::uint64_t bit = std::uint64_t{1} << (item % 64);
        return (std::exchange(words_[item / 64], words_[item / 64] | bit) & bit) == 0;
    }

    /// Call it once all are in, and before `rank`.
    void finish() {
        for (int sum = 0; const std::uint64_t word : words_)
            before_.push_back(std::exchange(sum, sum + std::popcount(word)));
    }

    int rank(int item) const {
        const std::uint64_t earlier = (std::uint64_t{1} << (item % 64)) - 1;
        return before_[item / 64] + std::popcount(words_[item / 64] & earlier);
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int i = 0; i < std::ssize(words_); ++i) {
            for (std::uint64_t word = words_[i]; word != 0; word &= word - 1)
                visit(64 * i + std::countr_zero(word));
        }
    }

private:
    std::vector<std::uint64_t> words_;
    std::vector<int> before_;
};

}  // namespace

// Faces and points keep their order, since that decides how faces are triangulated.
FaceLattice FaceLattice::part(std::span<Face> faces, std::span<const int> origins) const {
    std::vector<std::pair<std::vector<int>, Face>> simplices;
    std::vector<int> path;
    const auto climb = [&](const auto& self, int branch) -> void {
        const Branch& own = branches_[branch];
        if (!std::ranges::binary_search(origins, own.origin)) return;
        path.push_back(own.origin);
        if (own.face != 0) simplices.emplace_back(path, own.face);
        for (int child = own.first_child; child >= 0; child = branches_[child].next_sibling)
            self(self, child);
        path.pop_back();
    };
    for (const int origin : origins) {
        if (origin < roots_.size() && roots_[origin] >= 0) climb(climb, roots_[origin]);
    }

    Subset kept_faces(face_count());
    Subset kept_points(points_.size());
    const auto keep = [&](const auto& self, Face face) -> void {
        if (face == 0 || !kept_faces.add(std::abs(face) - 1)) return;
        const Node& own = node(face);
        kept_points.add(own.apex);
        for (int half = 0; half < 2 && own.first_half != 0; ++half)
            self(self, own.first_half + half);
        for (int i = 0; std::cmp_less(i, own.sides); ++i) self(self, sides_[own.first_side + i]);
    };
    for (const Face face : faces) keep(keep, face);
    for (const auto& [corners, face] : simplices) keep(keep, face);
    kept_faces.finish();
    kept_points.finish();

    const auto renumbered = [&](Face face) {
        return face == 0 ? 0 : sign(face) * (kept_faces.rank(std::abs(face) - 1) + 1);
    };
    FaceLattice part;
    kept_points.for_each([&](int point) { part.points_.append(points_[point]); });
    kept_faces.for_each([&](int index) {
        const Node& own = nodes_[index];
        part.nodes_.append({kept_points.rank(own.apex), part.sides_.size(),
                            renumbered(own.first_half), own.sides, own.dimension});
        for (int i = 0; std::cmp_less(i, own.sides); ++i)
            part.sides_.append(renumbered(sides_[own.first_side + i]));
    });
    for (const auto& [corners, face] : simplices) {
        const int branch = part.find_branch(corners);
        part.branches_.edit(branch).face = renumbered(face);
    }
    std::ranges::transform(faces, faces.begin(), renumbered);
    return part;
}

}  // namespace choron
