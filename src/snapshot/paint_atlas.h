#pragma once

#include <memory>
#include <vector>

#include "snapshot/snapshot.h"

namespace choron {

/// Several models' paints in one solid texture, so that all bodies can be drawn at once.
class PaintAtlas {
public:
    /// Returns whether any of its paints is new. Those that it has keep their places.
    bool add(const Snapshot& snapshot);

    /// What shaders/body.frag paints a piece from, at each vertex of its skin. For a model's own
    /// colours that is a place in the atlas, in units of 128 voxels. Otherwise it is the rest
    /// coordinates, from -1 to 1 along the body's longest side.
    Points pattern_coordinates(const Snapshot::Piece& piece) const;

    const std::array<int, 3>& size() const { return size_; }
    std::vector<Paint::Voxel> voxels() const;

private:
    struct Entry {
        std::shared_ptr<const Paint> paint;
        Eigen::Vector3i corner;
    };

    std::vector<Entry> entries_;
    Eigen::Vector3i next_ = Eigen::Vector3i::Zero();
    std::array<int, 3> size_{1, 1, 1};
};

}  // namespace choron
