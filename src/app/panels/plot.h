#pragma once

#include <imgui.h>

#include <Eigen/Geometry>
#include <span>
#include <string_view>

#include "render/camera.h"

namespace choron::ui {

/// A graph that fills the panel's width. Whatever is drawn outside its range is clipped.
class Plot {
public:
    Plot(const Eigen::AlignedBox2d& range, std::string_view x_label, float height);
    Plot(const Plot&) = delete;
    Plot& operator=(const Plot&) = delete;
    ~Plot();

    void line(std::span<const Vec2> points, ImU32 colour);
    void dot(const Vec2& point, ImU32 colour);

    /// Fills from the range's bottom up to the line.
    void area(std::span<const Vec2> points, ImU32 colour);

    /// A dot that can be dragged up and down. Returns whether it has moved.
    bool handle(int id, double x, double& y);

private:
    ImVec2 at(const Vec2& point) const;
    void draw_grid(int axis);

    ImDrawList& list_;
    Eigen::AlignedBox2d range_;
    Vec2 origin_;  ///< on the screen, of the range's least corner
    Vec2 size_;
    ImVec2 cursor_after_;
};

/// Starts a small window over the picture, which appears with its top right corner here.
void begin_card(const char* title, bool& is_open, const Vec2& corner);

}  // namespace choron::ui
