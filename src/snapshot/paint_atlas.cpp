#include "snapshot/paint_atlas.h"

#include <algorithm>

namespace choron {

bool PaintAtlas::add(const Snapshot& snapshot) {
    constexpr int kDeepest = 2048;  // which every OpenGL 4.3 allows
    const Eigen::Vector3i before = next_;
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        const std::shared_ptr<const Paint>& paint = piece.paint;
        if (!paint || std::ranges::count(entries_, paint, &Entry::paint) > 0) continue;
        const auto same =
            std::ranges::find_if(entries_, [&](const Entry& own) { return *own.paint == *paint; });
        if (same != entries_.end()) {
            entries_.push_back({paint, same->corner});
            continue;
        }
        if (next_.z() + paint->size[2] > kDeepest) next_ = {size_[0], 0, 0};
        entries_.push_back({paint, next_});
        for (int axis = 0; axis < 3; ++axis)
            size_[axis] = std::max(size_[axis], next_[axis] + paint->size[axis]);
        next_.z() += paint->size[2];
    }
    return next_ != before;
}

Points PaintAtlas::pattern_coordinates(const Snapshot::Piece& piece) const {
    Points x = piece.skin->rest.vertices;
    const auto entry = std::ranges::find(entries_, piece.paint, &Entry::paint);
    if (entry == entries_.end())
        return (x.colwise() - piece.pattern_box.centre()) /
               (piece.pattern_box.size().maxCoeff() / 2.0);
    for (auto point : x.colwise())
        point = in_slice((entry->paint->place_of(point) + entry->corner.cast<double>()) / 128.0);
    return x;
}

std::vector<Paint::Voxel> PaintAtlas::voxels() const {
    std::vector<Paint::Voxel> all(std::size_t{1} * size_[0] * size_[1] * size_[2]);
    for (const auto& [paint, corner] : entries_) {
        const auto [width, height, depth] = paint->size;
        for (long row = 0; row < long{height} * depth; ++row) {
            const long own = corner.y() + row % height + size_[1] * (corner.z() + row / height);
            std::copy_n(&paint->voxels[row * width], width, &all[corner.x() + own * size_[0]]);
        }
    }
    return all;
}

}  // namespace choron
