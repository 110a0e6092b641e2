#pragma once

#include "document/set_up.h"

// What arranging and restating share.

namespace choron {

/// Writes a body's `position` and `rotation` as they are after a motion, and takes its pins and
/// regions along. Its joints are the caller's to see to.
void write_moved(TableText& table, const BodySpec& spec, const Frame& motion, double scale);

}  // namespace choron
