#pragma once

#include "app/controls.h"
#include "app/panels/track.h"

namespace choron {

/// The strip under the picture: the track, the buttons that record and replay, and the clock.
class Timeline {
public:
    void draw(Sandbox& sandbox, Studio& studio, Controls& controls, const Viewport& area,
              double frame_ms);

private:
    Track track_;
};

}  // namespace choron
