#pragma once

#include <optional>
#include <vector>

#include "app/viewpoint.h"

namespace choron {

/// How far a piece reaches along the slice's normal, as `Viewpoint::level` counts.
struct DepthRange {
    BodyId body;
    double low;
    double high;

    bool meets(double level) const { return low < level && level <= high; }
};

/// One for each piece of the snapshot.
std::vector<DepthRange> depth_ranges_of(const Snapshot& snapshot, const Viewpoint& viewpoint);

/// Of one body, or of any.
bool meets_slice(const Snapshot& snapshot, const Viewpoint& viewpoint,
                 std::optional<BodyId> body = std::nullopt);

/// The middle of its largest piece. It is empty if the body does not show.
std::optional<Viewpoint::Focus> focus_on(BodyId body, const Snapshot& snapshot,
                                         const Viewpoint& viewpoint);

}  // namespace choron
