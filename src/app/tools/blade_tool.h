#pragma once

#include <vector>

#include "app/tools/tool.h"

namespace choron {

/// A stroke goes on in moves of at least this many halves of the picture. Shorter ones would take
/// their direction from single pixels.
inline constexpr double kShortestMove = 0.025;

/// The speed in m/s at which the two sides of a cut move apart.
void edit_parting(double& speed);
inline constexpr double kUsualParting = 1.4;

/// What the knife and the scalpel share: a stroke over the picture, and how far it reaches in w.
class BladeTool : public Tool {
public:
    using Tool::Tool;

    bool press(const Aim& aim) override;
    void cancel() override { stroke.clear(); }
    bool takes_background() const override { return true; }
    ToolPreview preview(const std::optional<Aim>& aim) const override;
    void sketch(Sketch& sketch, const std::optional<Aim>& aim) const override;
    float settings_width() const override { return 17.0F; }

protected:
    /// All that lies under the line from a point of the picture to the pointer.
    std::optional<Blade> blade_between(const Vec2& from, const Aim& to) const;
    void edit_depth();

    std::vector<Vec2> stroke;

private:
    /// In metres, and infinite if it cuts all of w.
    double depth() const;

    bool cuts_all_of_w_ = true;
    double depth_ = 0.1;  ///< either side of the slice, as a part of `Viewpoint::scene_radius`
};

}  // namespace choron
