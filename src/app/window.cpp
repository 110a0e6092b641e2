#include "app/window.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

#include "app/panels/theme.h"
#include "render/context.h"

namespace choron {
namespace {

std::string glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason was given";
}

GLFWwindow* open_glfw_window(Extent size) {
    if (glfwInit() != GLFW_TRUE) {
        throw Error(
            fmt::format("the window needs a display, and there is none: {}.\n"
                        "`scenes`, `run`, `info`, `slice`, `render`, `export` and `bench` work "
                        "without one; see --help.",
                        glfw_error()));
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "choron");  // as in the desktop entry
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        const GLFWvidmode& screen = *glfwGetVideoMode(monitor);
        size = {std::min(size.width, screen.width), std::min(size.height, screen.height)};
    }
    GLFWwindow* handle = glfwCreateWindow(std::max(size.width, 320), std::max(size.height, 240),
                                          "Choron", nullptr, nullptr);
    if (handle == nullptr) {
        const std::string reason = glfw_error();
        glfwTerminate();
        throw no_opengl(reason);
    }
    return handle;
}

Modifiers held_modifiers(GLFWwindow* handle) {
    const auto is_down = [&](int key) { return glfwGetKey(handle, key) == GLFW_PRESS; };
    return {is_down(GLFW_KEY_LEFT_SHIFT) || is_down(GLFW_KEY_RIGHT_SHIFT),
            is_down(GLFW_KEY_LEFT_CONTROL) || is_down(GLFW_KEY_RIGHT_CONTROL),
            is_down(GLFW_KEY_LEFT_ALT)};
}

/// GLFW names keys by where they sit on a US keyboard, and numbers its letters as ASCII does.
int key_by_layout(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    const bool is_digit = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
    if (is_digit || name == nullptr || static_cast<unsigned char>(name[0]) > 127) return key;
    return std::toupper(name[0]);
}

#if IMGUI_VERSION_NUM < 18700
/// Before 1.87, Dear ImGui misses a key that goes down and up again within one slow frame.
void begin_imgui_frame(GLFWwindow* handle, const std::vector<InputEvent>& events) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyCtrl = held_modifiers(handle).control;
    std::vector<int> tapped;
    for (const InputEvent& event : events) {
        const auto* down = std::get_if<KeyDown>(&event);
        if (down == nullptr || down->key < 0 || io.KeysDown[down->key]) continue;
        tapped.push_back(down->key);
        io.KeysDown[down->key] = true;
        io.KeyCtrl = io.KeyCtrl || down->modifiers.control;
    }
    ImGui::NewFrame();
    for (const int key : tapped) io.KeysDown[key] = false;
}
#else
void begin_imgui_frame(GLFWwindow* /*handle*/, const std::vector<InputEvent>& /*events*/) {
    ImGui::NewFrame();
}
#endif

void post(GLFWwindow* handle, InputEvent event) {
    static_cast<std::vector<InputEvent>*>(glfwGetWindowUserPointer(handle))
        ->push_back(std::move(event));
}

}  // namespace

void Window::Closer::operator()(GLFWwindow* handle) const {
    glfwDestroyWindow(handle);
    glfwTerminate();
}

Window::Window(Extent size) : handle_(open_glfw_window(size)) {
    glfwMakeContextCurrent(handle_.get());
    glfwSwapInterval(1);
    load_gl(glfwGetProcAddress);
    listen();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(handle_.get(), true);
    ImGui_ImplOpenGL3_Init("#version 430");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

// Dear ImGui installs its callbacks afterwards, and passes every event on to these.
void Window::listen() {
    GLFWwindow* own = handle_.get();
    glfwSetWindowUserPointer(own, &events_);
    glfwSetCursorPosCallback(own, [](GLFWwindow* handle, double x, double y) {
        post(handle, PointerMove{{x, y}, held_modifiers(handle)});
    });
    glfwSetMouseButtonCallback(own, [](GLFWwindow* handle, int button, int action, int mods) {
        const Modifiers modifiers{(mods & GLFW_MOD_SHIFT) != 0, (mods & GLFW_MOD_CONTROL) != 0,
                                  (mods & GLFW_MOD_ALT) != 0};
        post(handle, action == GLFW_PRESS
                         ? InputEvent(ButtonDown{button == GLFW_MOUSE_BUTTON_LEFT, modifiers})
                         : InputEvent(ButtonUp{}));
    });
    glfwSetScrollCallback(own, [](GLFWwindow* handle, double sideways, double notches) {
        // Some systems turn a scroll sideways while Shift is held.
        const Modifiers modifiers = held_modifiers(handle);
        post(handle, Scroll{notches + (modifiers.shift ? sideways : 0.0), modifiers});
    });
    glfwSetKeyCallback(own, [](GLFWwindow* handle, int key, int scancode, int action, int) {
        if (action == GLFW_RELEASE) return;
        post(handle,
             KeyDown{key_by_layout(key, scancode), action == GLFW_REPEAT, held_modifiers(handle)});
    });
    glfwSetDropCallback(own, [](GLFWwindow* handle, int count, const char** paths) {
        if (count > 0) post(handle, FileDrop{paths[0]});
    });

    glfwSetWindowCloseCallback(own, [](GLFWwindow* handle) { post(handle, CloseRequest{}); });
    glfwSetWindowRefreshCallback(own, [](GLFWwindow* handle) { post(handle, Disturbance{}); });
    glfwSetFramebufferSizeCallback(
        own, [](GLFWwindow* handle, int, int) { post(handle, Disturbance{}); });
    glfwSetCursorEnterCallback(own, [](GLFWwindow* handle, int) { post(handle, Disturbance{}); });

    Vec2 pointer;
    glfwGetCursorPos(own, &pointer.x(), &pointer.y());
    events_.emplace_back(PointerMove{pointer, {}});
}

std::vector<InputEvent> Window::take_events(double seconds) {
    glfwPollEvents();
    if (events_.empty() && seconds > 0.0) glfwWaitEventsTimeout(seconds);
    return std::exchange(events_, {});
}

void Window::begin_frame(const std::vector<InputEvent>& events, double text_size) {
    const float scale = screen_scale() * static_cast<float>(text_size);
    if (std::exchange(theme_scale_, scale) != scale) {
        int width = 1;
        glfwGetWindowSize(handle_.get(), &width, nullptr);
        apply_theme(scale, static_cast<float>(pixels().width) / static_cast<float>(width));
        ImGui_ImplOpenGL3_DestroyDeviceObjects();  // the next frame makes them, with the new font
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    begin_imgui_frame(handle_.get(), events);
}

void Window::end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    glfwSwapBuffers(handle_.get());
}

Extent Window::pixels() const {
    Extent extent;
    glfwGetFramebufferSize(handle_.get(), &extent.width, &extent.height);
    return extent;
}

Extent Window::size() const {
    const auto unscaled = [&](int side) {
        return std::max(1,
                        static_cast<int>(std::lround(static_cast<float>(side) / screen_scale())));
    };
    return {unscaled(pixels().width), unscaled(pixels().height)};
}

bool Window::is_minimised() const {
    return glfwGetWindowAttrib(handle_.get(), GLFW_ICONIFIED) == GLFW_TRUE || pixels().width < 1 ||
           pixels().height < 1;
}

float Window::screen_scale() const {
    float scale = 1.0F;
    glfwGetWindowContentScale(handle_.get(), &scale, nullptr);
    return scale;
}

}  // namespace choron
