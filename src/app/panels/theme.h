#pragma once

namespace choron {

/// Sets Dear ImGui's font, sizes and colours. `scale` is 1 on an ordinary screen.
void apply_theme(float scale);

}  // namespace choron
