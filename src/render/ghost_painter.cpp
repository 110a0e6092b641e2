#include "render/ghost_painter.h"

#include <algorithm>
#include <cmath>

#include "render/palette.h"

namespace choron {
namespace {

constexpr double kGhostOpacity = 0.15;

/// On the stage, the distance at which a ghost is half as dense. It never fades out wholly.
constexpr double kHalfFaded = 0.4;

}  // namespace

void set_side_tints(const Program& program, double tint_depth) {
    program.set("below_tint", to_vector(kBelowTint));
    program.set("above_tint", to_vector(kAboveTint));
    program.set("tint_depth", tint_depth);
}

void GhostPainter::paint(const Snapshot& snapshot, const Stage& stage, GpuSlicer& slicer) const {
    begin(stage, 1e-9);
    for (std::size_t piece = 0; piece < snapshot.pieces.size(); ++piece) {
        const Eigen::RowVectorXd depths = stage.points(snapshot.pieces[piece].positions).row(3);
        const double span = depths.maxCoeff() - depths.minCoeff();
        for (const double side : {-1.0, 1.0}) {
            const double far = (side * depths).maxCoeff();
            const double near = std::max(0.0, (side * depths).minCoeff());
            if (far <= near) continue;
            // A side that the slice is about to leave fades away, and so nothing pops.
            const double share = std::min(1.0, 4.0 * (far - near) / span);
            for (const double part : {1.0 / 6.0, 0.5, 5.0 / 6.0}) {
                const double distance = std::lerp(near, far, part);
                const double fade = 0.15 + 0.85 / (1.0 + distance / kHalfFaded);
                paint(Shell{piece, side * distance, kGhostOpacity * share * fade}, stage, slicer);
            }
        }
    }
}

const Program& GhostPainter::begin(const Stage& stage, double tint_depth) const {
    program_.use();
    stage.set_for_camera(program_);
    set_side_tints(program_, tint_depth);
    return program_;
}

void GhostPainter::paint(const Shell& shell, const Stage& stage, GpuSlicer& slicer) const {
    const auto section = slicer.slice(shell.piece, stage.frame_at(shell.depth));
    if (!section) return;
    program_.use();
    program_.set("has_own_depths", 0);
    program_.set("depth", shell.depth);
    program_.set("opacity", shell.opacity);
    program_.set("placement", Vec4(shell.scale * stage.placement(*section)));
    slicer.draw(*section);
}

}  // namespace choron
