#include "snapshot/painted_slice.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "geometry/slicer.h"
#include "geometry/surface.h"
#include "snapshot/paint_atlas.h"

namespace choron {
namespace {

Vec3 blend(const Vec3& from, const Vec3& to, double value, double low = 0.0, double high = 1.0) {
    return from + std::clamp((value - low) / (high - low), 0.0, 1.0) * (to - from);
}

/// The broad strokes of shaders/body.frag, in sRGB.
Vec3 paint_at(const Snapshot::Piece& piece, const Vec4& rest, double strain, bool is_cut) {
    const Vec3 colour = Eigen::Vector3f(piece.look.colour.data()).cast<double>();
    const Vec3 accent = Eigen::Vector3f(piece.look.accent.data()).cast<double>();
    const Pattern pattern = piece.look.pattern;
    if (piece.paint)
        return blend(piece.paint->colour_at(rest), {1.0, 0.95, 0.84}, is_cut ? 0.42 : 0.0);
    if (pattern == Pattern::kStrain) {
        const Vec3 warm = blend({0.36, 0.58, 0.86}, {0.98, 0.92, 0.66}, strain, 0.0, 0.5);
        return blend(blend(warm, {0.98, 0.55, 0.16}, strain, 0.5, 0.8), {0.72, 0.05, 0.16}, strain,
                     0.8, 1.0);
    }
    if (pattern == Pattern::kMelon) {
        const double stripe = std::sin(9.0 * std::atan2(rest.z(), rest.y()) + 5.0 * rest.w());
        const Vec3 rind =
            blend(0.55 * colour, blend(colour, {0.72, 0.86, 0.42}, 0.4), stripe, -1.0, 1.0);
        const Vec3 flesh = blend(accent, {0.90, 0.95, 0.76}, rest.norm(), 0.72, 0.85);
        return is_cut ? blend(flesh, rind, rest.norm(), 0.86, 0.95) : rind;
    }
    const Vec4 size = piece.pattern_box.size();
    const double depth =
        0.5 + 0.5 * rest.w() * size.maxCoeff() / std::max(size.w(), 1e-9 * size.maxCoeff());
    const double amount =
        pattern == Pattern::kMarble ? 0.3 : (pattern == Pattern::kPlain ? 0.0 : depth);
    return blend(blend(colour, accent, amount), {1.0, 0.95, 0.84}, is_cut ? 0.42 : 0.0);
}

void add_piece(const Snapshot::Piece& piece, const Frame& frame, PaintedSlice& slice) {
    const Skin& skin = *piece.skin;
    Points x = piece.positions;
    frame.inverse().move(x);
    snap_to_slice(x, piece.positions.cwiseAbs().maxCoeff());
    if (x.row(3).minCoeff() >= 0.0 || x.row(3).maxCoeff() < 0.0) return;
    const SmoothPatches patches = split_at_creases(skin.rest, skin.crease_angle, skin.cuts);
    const Points rest = piece.paint ? skin.rest.vertices : PaintAtlas().pattern_coordinates(piece);

    std::map<std::pair<int, int>, std::uint32_t> on_edges;
    const auto vertex_on = [&](int below, int above, bool is_cut) {
        const int low = patches.original[below];
        const int high = patches.original[above];
        const auto [entry, is_new] = on_edges.try_emplace(
            {x(3, high) == 0.0 ? above : below, above}, slice.positions.size());
        if (!is_new) return entry->second;
        const double t = x(3, high) / (x(3, high) - x(3, low));
        const double strain =
            piece.strain.size() > 0 ? std::lerp(piece.strain[high], piece.strain[low], t) : 0.0;
        const Vec3 paint =
            paint_at(piece, rest.col(high) + t * (rest.col(low) - rest.col(high)), strain, is_cut);
        slice.positions.emplace_back(crossing(x.col(low), x.col(high)).cast<float>());
        slice.normals.emplace_back(Eigen::Vector3f::Zero());
        slice.colours.emplace_back(paint.array().pow(2.2).cast<float>());
        return entry->second;
    };
    for (std::size_t t = 0; t < patches.tetrahedra.size(); ++t) {
        const Tetrahedron& copies = patches.tetrahedra[t];
        int mask = 0;
        for (int i = 0; i < 4; ++i) mask |= x(3, patches.original[copies[i]]) < 0.0 ? 1 << i : 0;
        const SliceCase& section = slice_cases()[mask];
        for (int last = 2; last < section.count; ++last) {
            std::array<std::uint32_t, 3> corners{};
            std::ranges::transform(std::array{0, last - 1, last}, corners.begin(), [&](int i) {
                return vertex_on(copies[section.edges[i].below], copies[section.edges[i].above],
                                 !skin.cuts.empty() && skin.cuts[t] != 0);
            });
            const Eigen::Vector3f origin = slice.positions[corners[0]];
            const Eigen::Vector3f normal =
                (slice.positions[corners[1]] - origin).cross(slice.positions[corners[2]] - origin);
            if (normal.isZero(0.0F)) continue;
            for (const std::uint32_t corner : corners) slice.normals[corner] += normal;
            slice.corners.insert(slice.corners.end(), corners.begin(), corners.end());
        }
    }
}

}  // namespace

PaintedSlice painted_slice(const Snapshot& snapshot, const Frame& frame) {
    PaintedSlice slice;
    for (const Snapshot::Piece& piece : snapshot.pieces) add_piece(piece, frame, slice);
    for (Eigen::Vector3f& normal : slice.normals)
        normal = normal.isZero(0.0F) ? Eigen::Vector3f::UnitY() : normal.stableNormalized();
    return slice;
}

}  // namespace choron
