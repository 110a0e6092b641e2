#pragma once

#include "archive/store.h"
#include "recording/recorded_step.h"

// What a recording stores beside the world. As there, the order of the fields is the format.

namespace choron {

void store(Archive& archive, Keyframes& keyframes);
void store(Archive& archive, Film& film);

/// All but `is_checkpoint`.
void store(Archive& archive, RecordedStep& step);

}  // namespace choron
