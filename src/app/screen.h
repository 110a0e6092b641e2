#pragma once

#include <memory>

#include "app/governor.h"
#include "app/input.h"
#include "app/preferences.h"
#include "render/gpu_timer.h"

namespace choron {

/// Puts the picture in the window, at the quality that is asked for or that keeps up.
class Screen {
public:
    Screen();

    /// `area` is in the window's units, and all round it is black. A picture that is to stand still
    /// gets all its pixels.
    void draw(const DrawParams& params, const Viewport& area, PictureQuality picture,
              bool is_still);

    /// Words have the size that they would have in a film, and not the panels'.
    bool is_framed = false;

    const Renderer& renderer() const { return *renderer_; }

private:
    void govern(Extent shown);

    Governor governor_;
    GpuTimer timer_;
    std::unique_ptr<Renderer> renderer_;
};

}  // namespace choron
