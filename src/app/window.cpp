#include "app/window.h"

#include <GLFW/glfw3.h>
#include <fmt/core.h>
#include <glad/gl.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/bitmap.h"
#include "app/panels/theme.h"
#include "base/embedded.h"
#include "base/text.h"
#include "gl/context.h"
#include "gl/debug.h"

namespace choron {

std::span<const EmbeddedFile> icon_files();

namespace {

std::string glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason was given";
}

/// A size before the screen's scale, made small enough to fit beside the desktop's bars after it.
Extent fitted_to_screen(Extent size) {
    size = {std::max(size.width, 320), std::max(size.height, 240)};
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    if (monitor == nullptr) return size;
    Extent room;
    glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &room.width, &room.height);
    float scale = 1.0F;
    glfwGetMonitorContentScale(monitor, &scale, nullptr);
    const auto fitted = [&](int side, int pixels) {
        return std::min(side, std::max(1, static_cast<int>(static_cast<float>(pixels) / scale)));
    };
    return {fitted(size.width, room.width), fitted(size.height, room.height)};
}

/// The desktop finds packaging/choron.desktop by this name. GLFW 3.3 ignores a class that comes
/// without an instance.
void hint_class() {
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "choron");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "choron");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "choron");
#endif
}

/// Wayland takes the desktop entry's instead.
void set_icon(GLFWwindow* handle) {
    const Bitmap icon(icon_files().front().bytes);
    const GLFWimage image{icon.extent.width, icon.extent.height, icon.pixels.get()};
    glfwSetWindowIcon(handle, 1, &image);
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
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, GlErrorListener::exists() ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    hint_class();
    const auto [width, height] = fitted_to_screen(size);
    GLFWwindow* handle = glfwCreateWindow(width, height, "Choron", nullptr, nullptr);
    if (handle == nullptr) {
        const std::string reason = glfw_error();
        glfwTerminate();
        throw no_opengl(reason);
    }
    return handle;
}

Window::Inbox& inbox_of(GLFWwindow* handle) {
    return *static_cast<Window::Inbox*>(glfwGetWindowUserPointer(handle));
}

/// GLFW's `mods` are the desktop's own, and so follow remapped and sticky keys.
Modifiers modifiers_of(int mods) {
    return {(mods & GLFW_MOD_SHIFT) != 0, (mods & GLFW_MOD_CONTROL) != 0,
            (mods & GLFW_MOD_ALT) != 0};
}

/// Moves and scrolls come with no `mods`. They have the last click's, and the keys that are down.
Modifiers held_modifiers(GLFWwindow* handle) {
    const auto mod = [&](int bit, int left, int right) {
        return glfwGetKey(handle, left) == GLFW_PRESS || glfwGetKey(handle, right) == GLFW_PRESS
                   ? bit
                   : 0;
    };
    return modifiers_of(inbox_of(handle).drag_mods |
                        mod(GLFW_MOD_SHIFT, GLFW_KEY_LEFT_SHIFT, GLFW_KEY_RIGHT_SHIFT) |
                        mod(GLFW_MOD_CONTROL, GLFW_KEY_LEFT_CONTROL, GLFW_KEY_RIGHT_CONTROL));
}

/// GLFW names keys by where they sit on a US keyboard, and numbers its letters as ASCII does.
int key_by_layout(int key, int scancode) {
    const char* name = glfwGetKeyName(key, scancode);
    const bool is_number = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
    if (is_number || name == nullptr || static_cast<unsigned char>(name[0]) > 127) return key;
    return uppercase(name[0]);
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
    inbox_of(handle).events.push_back(std::move(event));
}

}  // namespace

void Window::Closer::operator()(GLFWwindow* handle) const {
    glfwDestroyWindow(handle);
    glfwTerminate();
}

Window::Window(Extent size) : handle_(open_glfw_window(size)) {
    glfwMakeContextCurrent(handle_.get());
    set_vsync(true);
    load_gl(glfwGetProcAddress);
    set_icon(handle_.get());
    listen();

    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigDragClickToInputText = true;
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
    glfwSetWindowUserPointer(own, &inbox_);
    glfwSetCursorPosCallback(own, [](GLFWwindow* handle, double x, double y) {
        post(handle, PointerMove{{x, y}, held_modifiers(handle)});
    });
    glfwSetMouseButtonCallback(own, [](GLFWwindow* handle, int button, int action, int mods) {
        inbox_of(handle).drag_mods = action == GLFW_PRESS ? mods : 0;
        post(handle, action == GLFW_PRESS ? InputEvent(ButtonDown{button == GLFW_MOUSE_BUTTON_LEFT,
                                                                  modifiers_of(mods)})
                                          : InputEvent(ButtonUp{}));
    });
    glfwSetScrollCallback(own, [](GLFWwindow* handle, double sideways, double notches) {
        // Some systems turn a scroll sideways while Shift is held.
        const Modifiers modifiers = held_modifiers(handle);
        post(handle, Scroll{notches + (modifiers.shift ? sideways : 0.0), modifiers});
    });
    glfwSetKeyCallback(own, [](GLFWwindow* handle, int key, int scancode, int action, int mods) {
        if (action == GLFW_RELEASE) {
            inbox_of(handle).drag_mods = 0;
            return;
        }
        post(handle,
             KeyDown{key_by_layout(key, scancode), action == GLFW_REPEAT, modifiers_of(mods)});
    });
    glfwSetDropCallback(own, [](GLFWwindow* handle, int count, const char** paths) {
        for (int i = 0; i < count; ++i) post(handle, FileDrop{paths[i]});
    });

    glfwSetWindowCloseCallback(own, [](GLFWwindow* handle) { post(handle, CloseRequest{}); });
    glfwSetWindowRefreshCallback(own, [](GLFWwindow* handle) { post(handle, Disturbance{}); });
    glfwSetFramebufferSizeCallback(
        own, [](GLFWwindow* handle, int, int) { post(handle, Disturbance{}); });
    glfwSetCursorEnterCallback(own, [](GLFWwindow* handle, int) { post(handle, Disturbance{}); });

    Vec2 pointer;
    glfwGetCursorPos(own, &pointer.x(), &pointer.y());
    inbox_.events.emplace_back(PointerMove{pointer, {}});
}

std::vector<InputEvent> Window::take_events(double seconds) {
    glfwPollEvents();
    if (inbox_.events.empty() && seconds > 0.0) glfwWaitEventsTimeout(seconds);
    return std::exchange(inbox_.events, {});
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

void Window::set_vsync(bool waits) {
    if (std::exchange(has_vsync_, waits) != waits) glfwSwapInterval(waits ? 1 : 0);
}

void Window::set_title(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle_.get(), title.c_str());
}

void Window::end_frame() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);  // an export or a failed picture leaves its own bound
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
