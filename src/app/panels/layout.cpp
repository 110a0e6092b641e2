#include "app/panels/layout.h"

#include <algorithm>
#include <cmath>

#include "app/panels/widgets.h"

namespace choron {

Layout Layout::of(const Vec2& window, double toolbar_height, bool wants_sidebar, bool has_shots) {
    const auto lines = [](float count) { return std::round(static_cast<double>(ui::em(count))); };
    const auto area = [](const Vec2& from, const Vec2& to) {
        return Viewport{from, (to - from).cwiseMax(1.0)};
    };
    const double top = toolbar_height;
    const double bottom = window.y() - lines(has_shots ? 7.3F : 4.9F);
    const double left = wants_sidebar && window.x() >= lines(36) ? lines(20.5F) : 0.0;
    const bool has_bearings = window.x() - left >= lines(26) && bottom - top >= lines(15);
    const double right = window.x() - (has_bearings ? lines(8) : 0.0);

    Layout layout{.toolbar = area({0, 0}, {window.x(), top}),
                  .room = area({left, top}, {right, bottom}),
                  .timeline = area({left, bottom}, window),
                  .page = area({0, top}, window)};
    if (left > 0.0) layout.sidebar = area({0, top}, {left, window.y()});
    if (has_bearings) layout.bearings = area({right, top}, {window.x(), bottom});
    return layout;
}

void Layout::frame(double aspect) {
    const double height = std::min(room.size.y(), room.size.x() / aspect);
    picture.size = Vec2(aspect * height, height).array().round().max(1.0);
    picture.corner = (room.corner + (room.size - picture.size) / 2.0).array().floor();
}

}  // namespace choron
