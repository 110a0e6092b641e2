#include "gl/objects.h"

#include <fmt/core.h>

#include "base/error.h"

namespace choron {

void check_allocation(std::string_view what, std::size_t bytes) {
    // A driver may hold several errors, and gives one at each call.
    for (GLenum error = glGetError(); error != GL_NO_ERROR; error = glGetError()) {
        if (error != GL_OUT_OF_MEMORY) continue;
        throw Error(
            fmt::format("the graphics driver has no memory for {} of {} bytes", what, bytes));
    }
}

}  // namespace choron
