#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "bodies/body.h"
#include "geometry/nearest_point.h"

// Pieces whose matter is embedded in a cage: see geometry/cage.h.

namespace choron {

/// A solid that simulates `fine` on this grid. Its vertices take the body's next ids.
std::shared_ptr<const Solid> put_in_cage(std::shared_ptr<const Solid> fine, const Grid& grid,
                                         Body& body);

/// Makes the cages for what has become of a piece's fine matter.
class FragmentCages {
public:
    FragmentCages(const Piece& old, Body& body);

    struct Fragment {
        std::shared_ptr<const Solid> solid;
        std::vector<int> sources;  ///< for each vertex, the old cage's that it is a copy of
    };

    /// `fine_sources` has the same for the fine vertices. The first copy of a vertex keeps its id.
    Fragment cage(std::shared_ptr<const Solid> fine, std::span<const int> fine_sources);

private:
    std::vector<int> find_sources(const Cage& cage, std::span<const int> fine_sources) const;
    void match_bare_corners(const Cage& cage, std::span<const int> fine_sources,
                            std::span<int> sources) const;

    const Piece& old_;
    Body& body_;
    Points old_x_;
    std::vector<bool> has_copy_;
    std::multimap<std::array<double, 4>, int> by_rest_point_;
};

/// `locate` in a solid's finest matter, with its own vertices at x, and in terms of those.
NearestPoint locate_in(const Solid& solid, const Points& x, const Vec4& target);

/// The vertices that must be held to hold all those of the finest matter that `is_caught` names.
std::vector<int> vertices_holding(const Solid& solid, const std::function<bool(int)>& is_caught);

}  // namespace choron
