#include "output/surface_coder.h"

#include <utility>

#include "geometry/surface.h"

namespace choron {
namespace {

// As in web/decode.js.
constexpr double kRestSteps = 2048.0;
constexpr double kStrainSteps = 128.0;

/// The page keeps counts in 32 bits.
constexpr double kLargestCount = 2e9;

}  // namespace

void SurfaceCoder::put(std::int64_t number) {
    auto folded = static_cast<std::uint64_t>(number < 0 ? -2 * number - 1 : 2 * number);
    for (; folded >= 128; folded >>= 7U) bytes_ += static_cast<char>((folded & 127U) | 128U);
    bytes_ += static_cast<char>(folded);
}

void SurfaceCoder::put_differences(const Counts& counts) {
    for (const auto row : counts.rowwise()) {
        for (std::int64_t last = 0; const std::int64_t count : row)
            put(count - std::exchange(last, count));
    }
}

void SurfaceCoder::put_skin(const Snapshot::Piece& piece) {
    const Skin& skin = *piece.skin;
    const auto [entry, is_new] =
        skins_.try_emplace(SkinKey(skin.revision, piece.paint), skins_.size());
    put(entry->second);
    if (!is_new) return;

    const SmoothPatches patches = split_at_creases(skin.rest, skin.crease_angle, skin.cuts);
    Counts originals(1, patches.original.size());
    std::ranges::copy(patches.original, originals.data());
    Counts tetrahedra(5, patches.tetrahedra.size());
    for (int t = 0; t < tetrahedra.cols(); ++t) {
        std::ranges::copy(patches.tetrahedra[t], tetrahedra.col(t).data());
        tetrahedra(4, t) = !skin.cuts.empty() && skin.cuts[t] != 0 ? 1 : 0;
    }
    const Counts rest =
        (kRestSteps * atlas_.pattern_coordinates(piece)).array().round().cast<std::int64_t>();
    for (const Counts& counts : {rest, originals, tetrahedra}) {
        put(counts.cols());
        put_differences(counts);
    }
}

std::vector<int> SurfaceCoder::add(const Snapshot& snapshot) {
    atlas_.add(snapshot);
    auto old = std::exchange(tracks_, {});
    std::vector<int> numbers;
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        const bool has_strain = piece.strain.size() > 0;
        Eigen::ArrayXXd values(has_strain ? 5 : 4, piece.positions.cols());
        values.topRows<4>() = piece.positions / quantum_of(piece);
        if (has_strain) values.row(4) = kStrainSteps * piece.strain;
        const Counts counts =
            values.round().max(-kLargestCount).min(kLargestCount).cast<std::int64_t>();

        const std::tuple key(piece.body, SkinKey(piece.skin->revision, piece.paint), has_strain);
        auto known = old.extract(key);
        const Counts none = Counts::Zero(counts.rows(), counts.cols());
        Track track = known ? std::move(known.mapped()) : Track{track_count_++, none, none};
        if (!known) {
            put_skin(piece);
            put(counts.rows());
        }
        const bool is_still = known && (counts == track.last).all();
        put(is_still ? 0 : 1);
        if (!is_still) put_differences(counts - track.last - track.move);
        track.move = known ? Counts(counts - track.last) : none;
        track.last = counts;
        numbers.push_back(track.number);
        tracks_.emplace(key, std::move(track));
    }
    return numbers;
}

void SurfaceCoder::add_atlas() {
    for (const int side : atlas_.size()) put(side);
    const std::vector<Paint::Voxel> voxels = atlas_.voxels();
    put_differences(
        Eigen::Array<std::uint8_t, 3, Eigen::Dynamic>::Map(voxels[0].data(), 3, std::ssize(voxels))
            .cast<std::int64_t>());
}

}  // namespace choron
