#pragma once

namespace choron {

/// Sets Dear ImGui's font, sizes and colours. `scale` is 1 on an ordinary screen, and `density`
/// is the pixels in one of the window's units.
void apply_theme(float scale, float density);

}  // namespace choron
