#pragma once

namespace choron {

/// Draws a ball that a plane cuts, and beside it the disc that a being in the plane sees. `level`
/// is the plane's height, in radii from the ball's centre.
void draw_flatland(double level);

}  // namespace choron
