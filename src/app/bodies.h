#pragma once

#include <optional>
#include <string_view>

#include "app/sandbox.h"

// What can be done with whole bodies. Those that take no name work on the selected one.

namespace choron {

/// Drops a body into the middle of the view. `shape` is a shape table, as in scene files.
void add_body(Sandbox& sandbox, std::string_view name, std::string_view shape);

/// Puts a copy beside it, as it is now but with no pins.
void duplicate_body(Sandbox& sandbox);

void delete_body(Sandbox& sandbox);
void select_next_body(Sandbox& sandbox);

/// Null if it is gone.
const Body* selected_body(const Sandbox& sandbox);

/// The middle of its largest piece.
std::optional<Viewpoint::Focus> focus_of_selection(const Sandbox& sandbox);

/// How far a piece reaches along the slice's normal, as `Viewpoint::level` counts.
struct DepthRange {
    BodyId body;
    double low;
    double high;

    bool meets(double level) const { return low < level && level <= high; }
};

/// One for each piece of the snapshot.
std::vector<DepthRange> depth_ranges_of(const Sandbox& sandbox);

/// Of one body, or of any.
bool meets_slice(const Sandbox& sandbox, std::optional<BodyId> body = std::nullopt);

}  // namespace choron
