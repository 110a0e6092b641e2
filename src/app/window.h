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
    explicit Window(Extent size);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// What has happened since the last call. If nothing has, it waits for so long.
    std::vector<InputEvent> take_events(double seconds);

    /// Starts a frame of the panels.
    void begin_frame(const std::vector<InputEvent>& events, double text_size);

    /// Whether `end_frame` waits for the display. On Wayland, a hidden window then waits until it
    /// is seen again, and cannot tell that it is hidden.
    void set_vsync(bool waits);

    /// Draws the panels over what is there, and shows the result.
    void end_frame();

    void set_title(const std::string& title);

    /// In pixels, which may be smaller than the window's units.
    Extent pixels() const;

    /// As it would be on an ordinary screen.
    Extent size() const;

    bool is_minimised() const;

    /// What GLFW's callbacks write to.
    struct Inbox {
        std::vector<InputEvent> events;
        int drag_mods = 0;  ///< those of the last click, until a button or a key is let go
    };

private:
    struct Closer {
        void operator()(GLFWwindow* handle) const;
    };

    void listen();
    float screen_scale() const;

    std::unique_ptr<GLFWwindow, Closer> handle_;
    Inbox inbox_;
    std::string title_;
    bool has_vsync_ = false;
    float theme_scale_ = 0.0F;
};

}  // namespace choron
