#include "render/gesture_painter.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

/// Marks are light with a dark edge, so that they show on any body.
class Brush {
public:
    Brush(const Program& program, const Pane& pane, const PixelArea& area)
        : program_(program),
          to_slice_(pane.frame.inverse()),
          lens_(pane.camera, area.extent.aspect()),
          size_(area.extent.width, area.extent.height),
          unit_(std::max(0.6, size_.minCoeff() / 650.0)) {
        program.set("picture", Vec4(size_.x(), size_.y(), area.x, area.y));
    }

    void stroke(const std::vector<Vec4>& points) const {
        if (points.empty()) return;
        for (const auto& [paint, edge] : {std::pair(ink_, kEdge), {steel_, 0.0}}) {
            for (std::size_t i = 1; i < points.size(); ++i)
                mark(points[i - 1], points[i], (1.2 + edge) * unit_, paint);
            for (const Vec4& end : {points.front(), points.back()})
                mark(end, end, (2.8 + edge) * unit_, paint);
        }
    }

    void cursor(const Vec4& x) const {
        mark(x, x, (4.8 + 1.4 * kEdge) * unit_, ink_);
        mark(x, x, 4.8 * unit_, steel_);
    }

    void ball(const Ball& ball) const {
        const Vec4 centre = to_slice_ * ball.centre;
        if (std::abs(centre.w()) >= ball.radius) return;
        const double seen = std::sqrt(ball.radius * ball.radius - centre.w() * centre.w());
        const double radius =
            seen * size_.y() / (2.0 * lens_.half_size().y() * lens_.depth_of(centre.head<3>()));
        mark(ball.centre, ball.centre, radius, haze_);
        mark(ball.centre, ball.centre, radius, ink_, 1.8 * unit_);
        mark(ball.centre, ball.centre, radius, steel_, 0.7 * unit_);
    }

private:
    static constexpr double kEdge = 1.3;

    void mark(const Vec4& from, const Vec4& to, double radius, const Vec4& paint,
              double rim = 0.0) const {
        const auto first = lens_.project((to_slice_ * from).head<3>());
        const auto last = lens_.project((to_slice_ * to).head<3>());
        if (!first || !last) return;
        const Vec4 ends = (Vec4() << *first, *last).finished();
        program_.set("ends", Vec4((ends.array() + 1.0) * size_.replicate<2, 1>().array() / 2.0));
        program_.set("radius", radius);
        program_.set("rim", rim);
        program_.set("paint", paint);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }

    const Vec4 ink_{0.09, 0.11, 0.15, 1.0};
    const Vec4 steel_ = Vec4::Ones();
    const Vec4 haze_{1.0, 1.0, 1.0, 0.27};

    const Program& program_;
    Frame to_slice_;
    Lens lens_;
    Vec2 size_;
    double unit_;  ///< a pixel of the window at its first size
};

}  // namespace

void GesturePainter::paint(const Gesture& gesture, const Pane& pane, const PixelArea& area) const {
    program_.use();
    glBindVertexArray(no_inputs_.name());
    const Brush brush(program_, pane, area);
    for (const Ball& ball : gesture.balls) brush.ball(ball);
    for (const std::vector<Vec4>& stroke : gesture.strokes) brush.stroke(stroke);
    for (const Vec4& cursor : gesture.cursors) brush.cursor(cursor);
}

}  // namespace choron
