#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "snapshot/paint_atlas.h"

namespace choron {

/// Codes the surfaces of a run of snapshots for the web page, as a stream of zigzag varints.
/// web/decode.js is the reader, and says what each number is.
///
/// Positions are rounded to 2^-13 of the body's longest side. Each is predicted from the two frames
/// before, as 2 x[n-1] - x[n-2], and the residuals are delta-coded from vertex to vertex.
class SurfaceCoder {
public:
    /// Returns the number of each piece's track: its run of positions while its skin and its paint
    /// last.
    std::vector<int> add(const Snapshot& snapshot);

    /// The models' own colours, which come after the last snapshot.
    void add_atlas();

    /// What has been coded since the last call.
    std::string take() { return std::exchange(bytes_, {}); }

    static double quantum_of(const Snapshot::Piece& piece) {
        return piece.pattern_box.size().maxCoeff() / 8192.0;
    }

private:
    using Counts = Eigen::Array<std::int64_t, Eigen::Dynamic, Eigen::Dynamic>;

    /// A skin is coded with its pattern's coordinates, which depend on the paint.
    using SkinKey = std::pair<Revision, std::shared_ptr<const Paint>>;

    struct Track {
        int number;
        Counts last;
        Counts move;
    };

    void put(std::int64_t number);
    void put_differences(const Counts& counts);
    void put_skin(const Snapshot::Piece& piece);

    std::string bytes_;
    PaintAtlas atlas_;
    std::map<SkinKey, int> skins_;
    std::map<std::tuple<BodyId, SkinKey, bool>, Track> tracks_;  ///< those of the last snapshot
    int track_count_ = 0;
};

}  // namespace choron
