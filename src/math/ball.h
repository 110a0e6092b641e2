#pragma once

#include "math/types.h"

namespace choron {

struct Ball {
    Vec4 centre;
    double radius;
};

}  // namespace choron
