#pragma once

#include "archive/store.h"
#include "editing/edits.h"

namespace choron {

/// The order of the fields is the format.
void store(Archive& archive, Edits& edits);

}  // namespace choron
