#include "render/brush.h"

namespace choron {

void Brush::begin(const Pane& pane, const PixelArea& area) {
    to_slice_ = pane.frame.inverse();
    lens_ = Lens(pane.camera, area.extent.aspect());
    size_ = Vec2(area.extent.width, area.extent.height);
    program_.use();
    program_.set("picture", Vec4(size_.x(), size_.y(), area.x, area.y));
    glBindVertexArray(no_inputs_.name());
}

std::optional<Vec2> Brush::place_of(const Vec4& x) const {
    const std::optional<Vec2> point = lens_.project((to_slice_ * x).head<3>());
    if (!point) return std::nullopt;
    return (*point + Vec2::Ones()).cwiseProduct(size_) / 2.0;
}

double Brush::pixels(double length, const Vec4& x) const {
    return length * size_.y() /
           (2.0 * lens_.half_size().y() * lens_.depth_of((to_slice_ * x).head<3>()));
}

void Brush::mark(const Vec2& from, const Vec2& to, double radius, const Vec4& paint,
                 double rim) const {
    program_.set("ends", (Vec4() << from, to).finished());
    program_.set("radius", radius);
    program_.set("rim", rim);
    program_.set("paint", paint);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace choron
