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
    std::vector<Shell> shells;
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
                shells.push_back({piece, side * distance, kGhostOpacity * share * fade});
            }
        }
    }
    paint(shells, 1e-9, stage, slicer);
}

void GhostPainter::begin(const Stage& stage, double tint_depth) const {
    stage.set_for_camera(program_);
    set_side_tints(program_, tint_depth);
}

// A piece has room for one slice, so each round takes one shell of every piece.
void GhostPainter::paint(std::span<const Shell> shells, double tint_depth, const Stage& stage,
                         GpuSlicer& slicer) const {
    std::vector<std::vector<Shell>> of_piece;
    for (const Shell& shell : shells) {
        of_piece.resize(std::max(of_piece.size(), shell.piece + 1));
        of_piece[shell.piece].push_back(shell);
    }
    begin(stage, tint_depth);
    for (std::size_t round = 0;; ++round) {
        std::vector<GpuSlicer::Level> levels;
        for (const std::vector<Shell>& own : of_piece) {
            if (round < own.size())
                levels.push_back({own[round].piece, stage.unit() * own[round].depth});
        }
        if (levels.empty()) return;
        std::vector<Instance> instances(of_piece.size());
        for (const GpuSlicer::Section& section : slicer.slice(stage.frame(), levels)) {
            const Shell& shell = of_piece[section.piece][round];
            Instance& instance = instances[section.piece];
            instance.placement = (shell.scale * stage.placement(section)).cast<float>();
            instance.look.col(0) = Vec4(shell.opacity, shell.depth, 0.0, 0.0).cast<float>();
        }
        instances_.fill(instances);
        program_.use();
        slicer.draw(instances_);
    }
}

void GhostPainter::paint(const TriangleBatch& triangles, double opacity, double tint_depth,
                         const Stage& stage) const {
    std::array<Instance, 1> instance;
    instance[0].look.col(0) = Vec4(opacity, 0.0, 1.0, 0.0).cast<float>();
    instances_.fill(instance);
    begin(stage, tint_depth);
    program_.use();
    triangles.draw(instances_);
}

}  // namespace choron
