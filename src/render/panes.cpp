#include "render/panes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/timing.h"

namespace choron {
namespace {

/// How far each eye is to its side, in distances to the target.
constexpr double kEyeShift = 1.0 / 60.0;

std::vector<Pane> strip_of(Pane whole, int count, double spacing) {
    const int rows = count <= 3 ? 1 : (count <= 8 ? 2 : 3);
    const int columns = (count + rows - 1) / rows;
    // A pane that is narrower than the picture takes a wider view, so that its sides lose little.
    double& fov = whole.camera.fov;
    if (columns > rows) fov = 2.0 * degrees(std::atan(1.3 * std::tan(radians(fov) / 2.0)));
    std::vector<Pane> panes(count, whole);
    for (int i = 0; i < count; ++i) {
        const int row = i / columns;
        const Vec2 size(1.0 / std::min(columns, count - row * columns), 1.0 / rows);
        const Vec2 corner = size.cwiseProduct(Vec2(i % columns, rows - 1 - row));
        panes[i].area = {corner, corner + size};
        panes[i].offset = (i - (count - 1) / 2.0) * spacing;
        panes[i].frame.position += panes[i].offset * whole.frame.rotation.col(3);
    }
    return panes;
}

/// `side` is -1 for the left eye, and 1 for the right.
Pane for_eye(Pane pane, double side, Stereo stereo) {
    Camera& camera = pane.camera;
    camera.eye += side * kEyeShift * (camera.eye - camera.target).norm() * Lens(camera, 1).right();
    if (stereo == Stereo::kAnaglyph) {
        pane.channels = side < 0.0 ? Pane::Channels::kRed : Pane::Channels::kCyan;
    } else {
        for (Vec2* corner : {&pane.area.min(), &pane.area.max()})
            corner->x() = (corner->x() + std::max(side, 0.0)) / 2.0;
    }
    return pane;
}

}  // namespace

PixelArea Pane::pixels(Extent picture) const {
    const Eigen::Array2d size(picture.width, picture.height);
    const Eigen::Array2i low = (area.min().array() * size).round().cast<int>();
    const Eigen::Array2i high = (area.max().array() * size).round().cast<int>();
    return {low.x(), low.y(), {std::max(1, high.x() - low.x()), std::max(1, high.y() - low.y())}};
}

double strip_spacing(const Display& display, const Snapshot& snapshot) {
    if (display.spacing || snapshot.pieces.empty()) return display.spacing.value_or(0.2);
    std::map<BodyId, Vec4> sizes;
    for (const Snapshot::Piece& piece : snapshot.pieces)
        sizes.emplace(piece.body, piece.pattern_box.size());
    std::vector<double> depths;
    depths.reserve(sizes.size());
    for (const auto& [body, size] : sizes)
        depths.push_back(std::max(size.w(), 0.1 * size.maxCoeff()));
    return quantile(depths, 0.5) / display.slices;
}

std::vector<Pane> panes_of(const Display& display, const Snapshot& snapshot, const Frame& frame,
                           const Camera& camera) {
    std::vector<Pane> panes{{.frame = frame, .camera = camera}};
    if (display.mode == ViewMode::kStrip)
        panes = strip_of(panes.front(), display.slices, strip_spacing(display, snapshot));
    if (display.stereo == Stereo::kOff) return panes;

    std::vector<Pane> both;
    for (const double side : {-1.0, 1.0}) {
        for (const Pane& pane : panes) both.push_back(for_eye(pane, side, display.stereo));
    }
    return both;
}

}  // namespace choron
