#include "app/depth_range.h"

#include <algorithm>

namespace choron {
namespace {

DepthRange depth_range_of(const Snapshot::Piece& piece, const Vec4& normal) {
    const Eigen::RowVectorXd levels = normal.transpose().lazyProduct(piece.positions);
    return {piece.body, levels.minCoeff(), levels.maxCoeff()};
}

}  // namespace

std::vector<DepthRange> depth_ranges_of(const Snapshot& snapshot, const Viewpoint& viewpoint) {
    const Vec4 normal = viewpoint.view().normal();
    std::vector<DepthRange> ranges(snapshot.pieces.size());
    std::ranges::transform(snapshot.pieces, ranges.begin(),
                           [&](const auto& piece) { return depth_range_of(piece, normal); });
    return ranges;
}

bool meets_slice(const Snapshot& snapshot, const Viewpoint& viewpoint, std::optional<BodyId> body) {
    const Vec4 normal = viewpoint.view().normal();
    const double level = viewpoint.level();
    return std::ranges::any_of(snapshot.pieces, [&](const Snapshot::Piece& piece) {
        return piece.body == body.value_or(piece.body) &&
               depth_range_of(piece, normal).meets(level);
    });
}

std::optional<Viewpoint::Focus> focus_on(BodyId body, const Snapshot& snapshot,
                                         const Viewpoint& viewpoint) {
    const Points* largest = nullptr;
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        if (piece.body == body && (largest == nullptr || piece.positions.cols() > largest->cols()))
            largest = &piece.positions;
    }
    if (largest == nullptr) return std::nullopt;
    return Viewpoint::Focus{Box::around(*largest).centre(), meets_slice(snapshot, viewpoint, body)};
}

}  // namespace choron
