#pragma once

#include "math/types.h"

namespace choron {

/// A tear that may still run. It lies near a hyperplane of the rest shape.
struct Crack {
    int cut;
    Vec4 origin;
    Vec4 normal;
};

}  // namespace choron
