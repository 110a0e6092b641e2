#pragma once

#include "archive/store.h"
#include "recording/moment.h"

// What a recording stores beside the world. As there, the order of the fields is the format.

namespace choron {

void store(Archive& archive, Keyframes& keyframes);

/// All but `is_checkpoint`.
void store(Archive& archive, Moment& moment);

}  // namespace choron
