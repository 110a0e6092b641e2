#pragma once

#include <memory>
#include <vector>

#include "app/input.h"

struct GLFWwindow;

namespace choron {

/// The system's window, with its OpenGL context and Dear ImGui. There can be one at a time.
class Window {
public:
    /// Throws, saying what is missing, if there is no display or no OpenGL 4.3.
    Window();
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Starts a frame of the panels, and returns what has happened since the last.
    std::vector<InputEvent> begin_frame();

    /// Draws the panels over what is there, and shows the result.
    void end_frame();

    /// In pixels, which may be smaller than the window's units.
    Extent pixels() const;

private:
    struct Closer {
        void operator()(GLFWwindow* handle) const;
    };

    void listen();

    std::unique_ptr<GLFWwindow, Closer> handle_;
    std::vector<InputEvent> events_;
};

}  // namespace choron
