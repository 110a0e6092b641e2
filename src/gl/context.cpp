#include "gl/context.h"

#define EGL_NO_X11
#define EGL_EGL_PROTOTYPES 0
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <fmt/core.h>
#include <glad/gl.h>

#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "gl/debug.h"

namespace choron {
namespace {

/// EGL is loaded when it is first needed, so that the library and the commands run without it.
class Egl {
    template <class Function>
    Function load(const char* name) const {
        return reinterpret_cast<Function>(library_ != nullptr ? dlsym(library_, name) : nullptr);
    }

    void* library_ = dlopen("libEGL.so.1", RTLD_NOW);

public:
    PFNEGLGETPROCADDRESSPROC find = load<PFNEGLGETPROCADDRESSPROC>("eglGetProcAddress");
    PFNEGLGETPLATFORMDISPLAYPROC platform_display =
        load<PFNEGLGETPLATFORMDISPLAYPROC>("eglGetPlatformDisplay");
    PFNEGLINITIALIZEPROC initialise = load<PFNEGLINITIALIZEPROC>("eglInitialize");
    PFNEGLTERMINATEPROC terminate = load<PFNEGLTERMINATEPROC>("eglTerminate");
    PFNEGLBINDAPIPROC bind_api = load<PFNEGLBINDAPIPROC>("eglBindAPI");
    PFNEGLCREATECONTEXTPROC create_context = load<PFNEGLCREATECONTEXTPROC>("eglCreateContext");
    PFNEGLMAKECURRENTPROC make_current = load<PFNEGLMAKECURRENTPROC>("eglMakeCurrent");
    PFNEGLDESTROYCONTEXTPROC destroy_context = load<PFNEGLDESTROYCONTEXTPROC>("eglDestroyContext");
};

const Egl& egl() {
    static const Egl functions;
    return functions;
}

/// EGL lists real devices before software ones.
std::vector<EGLDisplay> headless_displays() {
    std::vector<EGLDisplay> displays;
    const auto query_devices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(egl().find("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (query_devices != nullptr) query_devices(devices.size(), devices.data(), &count);
    displays.reserve(count + 1);
    for (int i = 0; i < count; ++i) {
        displays.push_back(egl().platform_display(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr));
    }
    displays.push_back(
        egl().platform_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr));
    return displays;
}

/// EGL does not count a display's users, and ending it would end every context on it.
class Displays {
public:
    bool acquire(EGLDisplay display) {
        const std::scoped_lock lock(mutex_);
        if (display == EGL_NO_DISPLAY || egl().initialise(display, nullptr, nullptr) != EGL_TRUE)
            return false;
        ++users_[display];
        return true;
    }

    void release(EGLDisplay display) {
        const std::scoped_lock lock(mutex_);
        if (--users_[display] == 0) egl().terminate(display);
    }

private:
    std::mutex mutex_;
    std::map<EGLDisplay, int> users_;
};

Displays& displays_in_use() {
    static Displays displays;
    return displays;
}

}  // namespace

Error no_opengl(std::string_view reason) {
    return Error(fmt::format(
        "OpenGL 4.3 is not available: {}.\n"
        "A graphics driver provides it, or Mesa's software one (libegl-mesa0, libgl1-mesa-dri).\n"
        "`scenes`, `run`, `info`, `slice --cpu`, `export` and `bench step` work without it.",
        reason));
}

void load_gl(GlFunction (*find)(const char*)) {
    if (gladLoadGL(find) < GLAD_MAKE_VERSION(4, 3)) throw no_opengl("the driver is too old");
    GlErrorListener::attach();
}

OffscreenContext::OffscreenContext() {
    if (egl().platform_display == nullptr) throw no_opengl("libEGL.so.1 is missing or too old");
    for (EGLDisplay display : headless_displays()) {
        if (!open(display)) continue;
        load_gl(egl().find);
        return;
    }
    throw no_opengl("EGL found no device that has it");
}

bool OffscreenContext::open(void* display) {
    if (!displays_in_use().acquire(display)) return false;
    const std::array<EGLint, 9> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                           4,
                                           EGL_CONTEXT_MINOR_VERSION,
                                           3,
                                           EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                           EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                           EGL_CONTEXT_OPENGL_DEBUG,
                                           GlErrorListener::exists() ? EGL_TRUE : EGL_FALSE,
                                           EGL_NONE};
    egl().bind_api(EGL_OPENGL_API);
    display_ = display;
    context_ = egl().create_context(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
    if (context_ != EGL_NO_CONTEXT &&
        egl().make_current(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE) {
        return true;
    }
    displays_in_use().release(display);
    return false;
}

OffscreenContext::~OffscreenContext() {
    egl().make_current(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl().destroy_context(display_, context_);
    displays_in_use().release(display_);
}

std::string renderer_name() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

std::string driver_name() {
    return fmt::format("{}, {}", reinterpret_cast<const char*>(glGetString(GL_VENDOR)),
                       reinterpret_cast<const char*>(glGetString(GL_VERSION)));
}

bool is_software_renderer() {
    const std::string name = renderer_name();
    return name.starts_with("llvmpipe") || name.starts_with("softpipe");
}

void finish_gl() {
    glFinish();
}

}  // namespace choron
