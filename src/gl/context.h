#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace choron {

/// Says that there is no OpenGL 4.3 here, why, and what still works.
Error no_opengl(std::string_view reason);

using GlFunction = void (*)();

/// Looks up OpenGL's functions for the current context. Throws if it is older than 4.3.
void load_gl(GlFunction (*find)(const char*));

/// An OpenGL context that needs no display, current on this thread while it lives. It is on the
/// first device that has 4.3, which is Mesa's software renderer where there is no GPU.
class OffscreenContext {
public:
    OffscreenContext();
    ~OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;

private:
    bool open(void* display);

    void* display_ = nullptr;
    void* context_ = nullptr;
};

/// These need a current context.
std::string renderer_name();
std::string driver_name();  ///< its vendor and version
bool is_software_renderer();
void finish_gl();

}  // namespace choron
