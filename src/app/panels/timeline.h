#pragma once

#include "app/actions.h"
#include "app/panels/shot_track.h"
#include "app/panels/track.h"

namespace choron {

/// The strip under the picture: the tracks, the buttons that record and replay, and the clock.
class Timeline {
public:
    void draw(const ToolContext& context, const Exporter& exporter, Actions& actions,
              const Viewport& area, double frame_ms);

private:
    Track track_;
    ShotTrack shots_;
};

}  // namespace choron
