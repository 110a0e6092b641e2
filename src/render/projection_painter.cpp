#include "render/projection_painter.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

/// The fourth eye's w on the stage.
constexpr double kFourthEye = 0.45;

constexpr int kShells = 6;
constexpr double kShellOpacity = 0.07;
constexpr double kRidgeOpacity = 0.06;

/// How much larger the projection makes what lies at this w on the stage: e / (e - w) in
/// perspective. The fourth eye, at w = e, is above the camera's target, so the slice keeps its
/// size.
double enlargement(Projection projection, double w) {
    return projection == Projection::kPerspective ? kFourthEye / (kFourthEye - w) : 1.0;
}

/// What nears the fourth eye would grow without bound, and is left out.
bool is_in_sight(Projection projection, double w) {
    return projection == Projection::kOrthographic || w < 0.85 * kFourthEye;
}

void add_shells(std::size_t piece, const Eigen::RowVectorXd& depths, Projection projection,
                std::vector<GhostPainter::Shell>& shells) {
    for (int i = 0; i < kShells; ++i) {
        const double w = std::lerp(depths.minCoeff(), depths.maxCoeff(), (i + 0.5) / kShells);
        if (is_in_sight(projection, w))
            shells.push_back({piece, w, kShellOpacity, enlargement(projection, w)});
    }
}

}  // namespace

void ProjectionPainter::paint(const Snapshot& snapshot, Projection projection, const Stage& stage,
                              const GhostPainter& ghosts, GpuSlicer& slicer) {
    update_outlines(snapshot);
    std::vector<GhostPainter::Shell> shells;
    std::vector<Corner> corners;
    std::vector<Eigen::Vector4f> ends;
    for (std::size_t index = 0; index < snapshot.pieces.size(); ++index) {
        const Snapshot::Piece& piece = snapshot.pieces[index];
        const Outline& outline = outlines_.at(piece.skin->revision);
        Points x = stage.points(piece.positions);
        if (outline.is_curved) add_shells(index, x.row(3), projection, shells);

        for (auto point : x.colwise()) point.head<3>() *= enlargement(projection, point.w());
        const auto is_seen = [&](int vertex) { return is_in_sight(projection, x(3, vertex)); };
        for (const Triangle& ridge : outline.ridges) {
            if (!std::ranges::all_of(ridge, is_seen)) continue;
            const Vec3 normal = area_normal(x, ridge).head<3>().normalized();
            for (const int vertex : ridge)
                corners.push_back(Corner::of(x.col(vertex).head<3>(), normal, x.col(vertex)));
        }
        for (const Simplex<2>& segment : outline.segments) {
            if (!std::ranges::all_of(segment, is_seen)) continue;
            for (const int vertex : segment) ends.emplace_back(x.col(vertex).cast<float>());
        }
    }

    ghosts.paint(shells, WirePainter::kTintDepth, stage, slicer);
    ridges_.fill(corners);
    ghosts.paint(ridges_, kRidgeOpacity, WirePainter::kTintDepth, stage);
    wires_.paint(ends, 1.0, stage);
}

void ProjectionPainter::update_outlines(const Snapshot& snapshot) {
    std::map<Revision, Outline> known = std::exchange(outlines_, {});
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        outlines_.insert(known.extract(piece.skin->revision));
        outlines_.try_emplace(piece.skin->revision, *piece.skin);
    }
}

}  // namespace choron
