#include "render/overlay_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "render/bearings.h"
#include "render/palette.h"

namespace choron {
namespace {

/// The ruler reaches this part of the camera's distance either way. So it holds still in a film,
/// whatever the bodies do.
constexpr double kRulerReach = 0.28;

constexpr std::size_t kMostLabels = 40;

Vec4 paint_of(const Colour& colour) {
    return to_vector(colour).homogeneous();
}

}  // namespace

void OverlayPainter::paint_bearings(Overlays overlays, const Snapshot& snapshot, const Pane& view) {
    if (overlays.has(Overlay::kCompass)) paint_compass(view);
    text_.begin(picture_, static_cast<int>(line_));
    if (overlays.has(Overlay::kRuler)) paint_ruler(snapshot, view);
    if (overlays.has(Overlay::kReadout))
        paint_note(readout_of(view.frame), {size_.x() / 2.0, 1.5 * line_});
}

void OverlayPainter::paint_note(const std::string& words, const Vec2& middle) {
    const Vec2 size(text_.width_of(words) + line_, 1.6 * line_);
    text_.plate((middle - size / 2.0).array().round(), size, plate_colour(), 0.4 * line_);
    text_.write_centred(words, middle);
}

void OverlayPainter::paint_compass(const Pane& view) {
    const double radius = 3.0 * line_;
    const Vec2 middle(size_.x() - radius - 0.7 * line_, radius + 0.7 * line_);
    const std::array<Needle, 4> needles = needles_of(view.frame.rotation, view.camera);
    const auto tip_of = [&](const Needle& needle) -> Vec2 {
        return middle + 0.7 * radius * needle.tip;
    };
    const auto from_below = [&](const Vec2& point) {
        return Vec2(point.x(), size_.y() - point.y());
    };
    picture_.bind();
    brush_.begin(view, {0, 0, picture_.extent()});
    brush_.mark(from_below(middle), from_below(middle), radius, plate_colour());
    for (const Needle& needle : needles)
        brush_.mark(from_below(middle), from_below(tip_of(needle)), 0.06 * line_,
                    paint_of(kAxisPaints[needle.axis]));

    text_.begin(picture_, static_cast<int>(line_));
    for (const Needle& needle : needles) {
        const Vec4 paint = paint_of(kAxisPaints[needle.axis]);
        const auto disc = [&](double own, const Vec4& fill) {
            text_.plate(tip_of(needle).array() - own, Vec2::Constant(2.0 * own), fill, own);
        };
        disc(0.62 * line_, paint);
        if (needle.is_hollow()) disc(0.52 * line_, plate_colour(1.0));
        text_.write_centred(std::string(1, "xyzw"[needle.axis]),
                            tip_of(needle) - Vec2(0.0, 0.07 * line_),
                            needle.is_hollow() ? paint : plate_colour(1.0));
    }
}

void OverlayPainter::paint_ruler(const Snapshot& snapshot, const Pane& view) {
    const Hyperplane slice = Hyperplane::of(view.frame);
    const double reach = kRulerReach * (view.camera.eye - view.camera.target).norm();
    const double centre = 2.0 * reach * std::round(slice.offset / (2.0 * reach));
    const Vec2 size(6.0 * line_, std::clamp(size_.y() - 14.0 * line_, 6.0 * line_, 19.0 * line_));
    const Vec2 corner = Vec2(size_.x() - size.x() - 0.7 * line_, 7.3 * line_).array().round();
    const double left = corner.x() + 3.0 * line_;
    const double width = 2.6 * line_;
    const auto y_of = [&](double level) {
        const double part = std::clamp(0.5 - (level - centre) / (2.0 * reach), 0.0, 1.0);
        return corner.y() + 2.2 * line_ + part * (size.y() - 3.2 * line_);
    };
    text_.plate(corner, size, plate_colour(), 0.4 * line_);
    text_.write_centred(
        axis_along(slice.normal) ? direction_name(slice.normal) + ", m" : "depth, m",
        corner + Vec2(size.x() / 2.0, line_));

    const double spacing = tick_spacing(2.0 * reach);
    for (const double level : ticks_between(centre - reach, centre + reach, spacing)) {
        text_.plate({left, std::round(y_of(level))}, {width, 1.0},
                    {1.0, 1.0, 1.0, level == 0.0 ? 0.4 : 0.15}, 0.0);
        if (std::abs(y_of(level) - y_of(slice.offset)) > 1.1 * line_)
            text_.write_centred(fmt::format("{:.3g}", level), {left - 1.4 * line_, y_of(level)},
                                {0.62, 0.65, 0.72, 1.0});
    }

    std::map<BodyId, double> lanes;
    for (const Snapshot::Piece& piece : snapshot.pieces)
        lanes.try_emplace(piece.body, lanes.size());
    const double lane =
        std::min(0.9 * line_, width / static_cast<double>(std::max<std::size_t>(1, lanes.size())));
    for (const Snapshot::Piece& piece : snapshot.pieces) {
        const Eigen::RowVectorXd levels = slice.normal.transpose().lazyProduct(piece.positions);
        const double x =
            left + width / 2.0 +
            lane * (lanes[piece.body] - static_cast<double>(lanes.size()) / 2.0 + 0.15);
        const double top = y_of(levels.maxCoeff());
        const Vec2 bar(0.7 * lane, std::max(2.0, y_of(levels.minCoeff()) - top));
        const Vec3 colour = (0.8 * to_vector(piece.look.colour)).array() + 0.2;
        text_.plate({x, top}, bar, colour.homogeneous(),
                    std::min(0.2 * line_, bar.minCoeff() / 2.0));
    }

    const Vec4 gold = paint_of(kAxisPaints[3]);
    const double y = y_of(slice.offset);
    text_.plate({left - 0.2 * line_, y - 0.07 * line_}, {width + 0.2 * line_, 0.14 * line_}, gold,
                0.05 * line_);
    text_.plate({corner.x() + 0.2 * line_, y - 0.6 * line_}, {2.7 * line_, 1.2 * line_}, gold,
                0.3 * line_);
    text_.write_centred(fmt::format("{:.2f}", std::round(100.0 * slice.offset) / 100.0 + 0.0),
                        {corner.x() + 1.55 * line_, y}, plate_colour(1.0));
}

void OverlayPainter::paint_labels(const Annotations& annotations, const Snapshot& snapshot,
                                  const Pane& pane) {
    const Lens lens(pane.camera, picture_.extent().aspect());
    text_.begin(picture_, static_cast<int>(line_));
    for (const auto& [body, words] :
         std::span(annotations.labels).first(std::min(annotations.labels.size(), kMostLabels))) {
        const std::optional<Box> bounds = snapshot.bounds_of(body, pane.frame);
        if (!bounds) continue;
        const std::optional<Vec2> top =
            lens.project({bounds->centre().x(), bounds->max.y(), bounds->centre().z()});
        if (!top) continue;
        const Vec2 foot = (top->cwiseProduct(Vec2(1, -1)) + Vec2::Ones()).cwiseProduct(size_) / 2.0;
        text_.plate(foot - Vec2(0.05 * line_, line_), {0.1 * line_, line_}, plate_colour(), 0.0);
        const bool is_seen = bounds->min.w() < 0.0 && bounds->max.w() >= 0.0;
        paint_note(is_seen ? words : words + ", off the slice", foot - Vec2(0.0, 1.8 * line_));
    }
}

void OverlayPainter::paint_caption(const std::string& caption) {
    const double height = std::round(1.5 * line_);
    text_.begin(picture_, static_cast<int>(height));
    const std::vector<std::string> lines =
        text_.wrapped(caption, std::min(size_.x() - 3.0 * height, 28.0 * height));
    double width = 0.0;
    for (const std::string& line : lines) width = std::max(width, text_.width_of(line));
    const Vec2 size(width + 1.4 * height, (1.2 * static_cast<double>(lines.size()) + 0.6) * height);
    const Vec2 corner =
        Vec2((size_.x() - size.x()) / 2.0, 0.96 * size_.y() - size.y()).array().round();
    if (!lines.empty()) text_.plate(corner, size, plate_colour(), 0.35 * height);
    for (double row = 0.9; const std::string& line : lines) {
        text_.write_centred(line, {size_.x() / 2.0, corner.y() + row * height}, Vec4::Ones());
        row += 1.2;
    }
}

}  // namespace choron
