#include "render/legend.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>

#include "math/hyperplane.h"
#include "render/palette.h"

namespace choron {
namespace {

/// A title, over a bar of colours, over evenly spread ticks.
struct Legend {
    std::string title;
    std::function<Vec3(double)> colour_at;
    std::vector<std::string> ticks;
    bool has_swatches = false;  ///< each tick names a stretch of the bar, and not a point
};

Legend legend_of_pieces(std::size_t pieces) {
    const std::size_t count = std::clamp<std::size_t>(pieces, 1, kLabelColours);
    Legend legend{
        pieces > count ? "Piece, round and round" : "Piece",
        [count](double part) {
            return label_colour(static_cast<std::size_t>(part * static_cast<double>(count)));
        },
        {},
        true};
    for (std::size_t i = 1; i <= count; ++i) legend.ticks.push_back(std::to_string(i));
    return legend;
}

Legend legend_of(const Display& display, const Snapshot& snapshot, const Vec4& normal) {
    if (display.mode != ViewMode::kCutaway) {
        const auto side = [](const Vec4& way, const char* otherwise) -> std::string {
            const std::optional<SignedAxis> axis = axis_along(way);
            if (!axis) return otherwise;
            return fmt::format("{}{}", axis->sign < 0.0 ? '-' : '+', axis->letter);
        };
        return {"Off the slice, towards",
                [](double part) { return to_vector(part < 0.5 ? kBelowTint : kAboveTint); },
                {side(-normal, "below"), side(normal, "above")},
                true};
    }
    if (display.colour_by == Quantity::kPiece) return legend_of_pieces(snapshot.pieces.size());
    const ColourScale scale = ColourScale::of(display.colour_by);
    return {std::string(scale.title), ramp_colour, {scale.ticks.begin(), scale.ticks.end()}};
}

void draw_legend(const TextPainter& painter, const Legend& legend, const Vec2& pane_corner) {
    constexpr int kStripes = 84;
    const double line = painter.line_height();
    const double width = 11.0 * line;
    const Vec2 corner = (pane_corner + Vec2::Constant(0.7 * line)).array().round();
    const Vec2 inside = corner + Vec2(0.7, 0.4) * line;
    painter.plate(corner, {width + 1.4 * line, 3.9 * line}, plate_colour(), 0.4 * line);
    painter.write(legend.title, inside);
    for (int i = 0; i < kStripes; ++i) {
        const Vec4 paint = legend.colour_at((i + 0.5) / kStripes).homogeneous();
        painter.plate(inside + Vec2(width * i / kStripes, 1.25 * line),
                      {width / kStripes + 0.5, 0.6 * line}, paint, 0.0);
    }
    const auto count = static_cast<double>(legend.ticks.size());
    for (std::size_t i = 0; i < legend.ticks.size(); ++i) {
        const auto place = static_cast<double>(i);
        const double part = legend.has_swatches ? (place + 0.5) / count : place / (count - 1.0);
        const double length = painter.width_of(legend.ticks[i]);
        const double left = std::clamp(part * width - length / 2.0, 0.0, width - length);
        painter.write(legend.ticks[i], inside + Vec2(left, 2.1 * line));
    }
}

void name_slice(const TextPainter& painter, const Pane& pane, const Vec2& corner, double width) {
    const Hyperplane plane = Hyperplane::of(pane.frame);
    const int digits = (pane.camera.eye - pane.camera.target).norm() < 1.0 ? 4 : 2;
    const double offset = std::abs(plane.offset) < 0.5 * std::pow(0.1, digits) ? 0.0 : plane.offset;
    const std::string words =
        axis_along(plane.normal)
            ? fmt::format("{} = {:.{}f}", direction_name(plane.normal), offset, digits)
            : fmt::format("at {:.{}f} m", offset, digits);
    const double line = painter.line_height();
    const Vec2 size(painter.width_of(words) + line, 1.6 * line);
    if (size.x() > width) return;
    const Vec2 at = corner + Vec2((width - size.x()) / 2.0, 0.7 * line);
    painter.plate(at, size, plate_colour(), 0.4 * line);
    painter.write(words, at + Vec2(0.5, 0.3) * line);
}

}  // namespace

void draw_tag(const TextPainter& painter, const Tag& tag, Extent picture) {
    const double line = painter.line_height();
    const Vec2 size(painter.width_of(tag.words) + 0.8 * line, 1.3 * line);
    const Vec2 corner =
        Vec2(tag.place.x() + 0.6 * line, picture.height - tag.place.y() - size.y()).array().round();
    painter.plate(corner, size, plate_colour(0.72), 0.35 * line);
    painter.write(tag.words, corner + Vec2(0.4, 0.15) * line);
}

void label_pane(const TextPainter& painter, const Pane& pane, Extent picture,
                const Display& display, const Snapshot& snapshot) {
    if (pane.channels == Pane::Channels::kCyan) return;
    const auto [x, y, extent] = pane.pixels(picture);
    const Vec2 corner(x, picture.height - y - extent.height);
    const double line = painter.line_height();
    const double rule = std::round(line / 8.0);
    if (x > 0) painter.plate(corner, {rule, extent.height}, plate_colour(1.0), 0.0);
    if (corner.y() > 0.0) painter.plate(corner, {extent.width, rule}, plate_colour(1.0), 0.0);

    if (display.mode == ViewMode::kStrip) return name_slice(painter, pane, corner, extent.width);
    if (display.mode == ViewMode::kSlice || extent.width < 22 * line || extent.height < 16 * line)
        return;
    draw_legend(painter, legend_of(display, snapshot, pane.frame.rotation.col(3)), corner);
}

}  // namespace choron
