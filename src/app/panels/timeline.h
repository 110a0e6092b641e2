#pragma once

#include "app/input.h"
#include "app/panels/track.h"
#include "app/studio.h"

namespace choron {

/// The strip under the picture: the track, and the buttons that record and replay.
class Timeline {
public:
    static float height();

    void draw(Sandbox& sandbox, Studio& studio, const Viewport& viewport);

private:
    Track track_;
};

}  // namespace choron
