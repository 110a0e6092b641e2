#pragma once

#include "app/controls.h"
#include "app/tour.h"

namespace choron {

/// The present lesson, in the sidebar's place. Returns whether the tour goes on.
bool draw_tour(Tour& tour, Sandbox& sandbox, Controls& controls, const Viewport& area);

}  // namespace choron
