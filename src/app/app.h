#pragma once

#include <memory>

#include "app/controls.h"
#include "app/panels/poke_card.h"
#include "app/panels/sidebar.h"
#include "app/panels/timeline.h"
#include "app/sandbox.h"
#include "app/window.h"
#include "base/timing.h"
#include "render/renderer.h"

namespace choron {

/// The interactive program. Data goes one way round:
///
///     input -> command -> world -> snapshot -> slicer -> picture
class App {
public:
    explicit App(Scene scene);

    bool is_open() const { return !controls_.has_quit; }

    /// Handles the input that has arrived, and draws once.
    void frame();

    Sandbox& sandbox() { return sandbox_; }
    Studio& studio() { return studio_; }
    Controls& controls() { return controls_; }
    const PokeCard& pokes() const { return pokes_; }
    const Viewport& viewport() const { return viewport_; }

    /// The triangles that the last frame drew.
    TriangleMesh drawn_slice() const { return renderer_->slicer().read_back(); }

private:
    void draw_picture(Gesture tools);

    Window window_;
    Quality quality_;
    std::unique_ptr<Renderer> renderer_;
    Sandbox sandbox_;
    Studio studio_{sandbox_};
    Controls controls_{sandbox_, studio_};
    Sidebar sidebar_;
    Timeline timeline_;
    PokeCard pokes_;
    Viewport viewport_;
    Stopwatch since_last_frame_;
    double frame_ms_ = 16.7;  ///< a running mean
};

}  // namespace choron
