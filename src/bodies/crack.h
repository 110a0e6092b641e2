#pragma once

#include "math/types.h"

namespace choron {

/// A tear that may still run. It lies near a hyperplane of the rest shape.
struct Crack {
    int cut = 0;
    Vec4 origin = Vec4::Zero();
    Vec4 normal = Vec4::Zero();
};

}  // namespace choron
