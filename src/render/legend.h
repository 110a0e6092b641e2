#pragma once

#include "render/captions.h"
#include "render/panes.h"

namespace choron {

/// Says what a pane shows: where a strip's slice lies, or what the colours mean. It also parts the
/// pane from its neighbours.
void label_pane(const Captions& captions, const Pane& pane, Extent picture, const Display& display,
                const Snapshot& snapshot);

}  // namespace choron
