// For a build with no OpenGL.

#include "base/error.h"
#include "gpu/device.h"

namespace choron {

std::unique_ptr<Device> Device::open() {
    throw Error(
        "solver = \"gpu\" needs OpenGL, and this Choron was built with CHORON_GRAPHICS=OFF. "
        "solver = \"projective\" runs the same method on the processor.");
}

}  // namespace choron
