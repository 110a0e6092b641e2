// The window on desktops and GPUs that differ from a bare Xvfb.

#include <dlfcn.h>

#include <map>

#include "base/files.h"
#include "support/gl_hook.h"
#include "support/window.h"

namespace {

/// What the window has asked of GLFW, and what it is to be told.
struct Desktop {
    int swap_interval = 0;
    int waits = 0;
    bool is_iconified = false;
} desktop;

template <class Function>
Function* in_glfw(Function& /*stand_in*/, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// These stand in front of GLFW's own, since Xvfb has no display to wait for, and no window manager.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

void glfwSwapInterval(int interval) {
    desktop.swap_interval = interval;
}

void glfwWaitEventsTimeout(double seconds) {
    ++desktop.waits;
    in_glfw(glfwWaitEventsTimeout, __func__)(seconds);
}

int glfwGetWindowAttrib(GLFWwindow* window, int attribute) {
    constexpr int kIconified = 0x00020002;
    if (attribute == kIconified && desktop.is_iconified) return 1;
    return in_glfw(glfwGetWindowAttrib, __func__)(window, attribute);
}
}
// NOLINTEND(readability-identifier-naming)

namespace choron::test {
namespace {

/// Runs a command on the tests' display.
std::string on_display(std::string_view command) {
    const Outcome outcome =
        Scratch().shell(fmt::format("export DISPLAY='{}'; {}", std::getenv("DISPLAY"), command));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
}

TEST_F(InTheWindow, TheClassIsTheDesktopEntrysAndThereIsAnIcon) {
    EXPECT_THAT(read_file(project_file("packaging/choron.desktop")),
                HasSubstr("\nStartupWMClass=choron\n"));
    EXPECT_EQ(on_display("xprop -name 'box - Choron' -notype WM_CLASS"),
              "WM_CLASS = \"choron\", \"choron\"\n");
    EXPECT_THAT(on_display("xprop -name 'box - Choron' -notype -len 16 32c ' $0x$1' _NET_WM_ICON"),
                HasSubstr(" 128x128"));
}

TEST_F(InTheWindow, AnExportWaitsNeitherForTheDisplayNorWhileMinimised) {
    const Scratch scratch;
    Exporter& exporter = app.exporter();
    exporter.name = scratch / "long";
    exporter.film = {.width = 16, .height = 16, .fps = 1e5};
    ASSERT_TRUE(eventually([&] { return state().step > 3; }));
    EXPECT_EQ(desktop.swap_interval, 1);
    exporter.make(ExportKind::kPngSequence);
    app.frame();
    ASSERT_NE(exporter.job(), nullptr);
    EXPECT_EQ(desktop.swap_interval, 0);

    desktop = {.is_iconified = true};
    const int done = exporter.job()->done();
    for (int frame = 0; frame < 3; ++frame) app.frame();
    EXPECT_GE(exporter.job()->done(), done + 3);
    EXPECT_EQ(desktop.waits, 0);

    exporter.cancel();
    EXPECT_TRUE(eventually([] { return desktop.waits > 0; }));
    desktop.is_iconified = false;
    app.frame();
    EXPECT_EQ(desktop.swap_interval, 1);
}

TEST_F(InTheWindow, TheGovernorGoesByTheGpusClockAndNeverWaitsForIt) {
    GLuint64 now = 0;
    std::map<GLuint, GLuint64> stamps;
    const GlHook<glFinish> finish([] { ADD_FAILURE() << "glFinish"; });
    const GlHook<glQueryCounter> stamp(
        [&](GLuint query, GLenum) { stamps[query] = now += 1'000'000; });
    const GlHook<glGetQueryObjectui64v> ask([&](GLuint query, GLenum what, GLuint64* answer) {
        *answer = what == GL_QUERY_RESULT ? stamps[query] : GL_TRUE;
    });
    EXPECT_EQ(app.renderer().quality(), Quality::kFast);
    EXPECT_TRUE(eventually([&] { return app.renderer().quality() == Quality::kFine; }));
}

TEST_F(InTheWindow, APictureWithNoMemoryIsReportedAndTheWorldGoesOn) {
    {
        bool has_failed = false;
        const GlHook<glGetError> get_error(
            [&] { return std::exchange(has_failed, true) ? GL_NO_ERROR : GL_OUT_OF_MEMORY; });
        app.frame();
    }
    EXPECT_THAT(problem(), HasSubstr("the graphics driver has no memory"));
    app.frame();
    EXPECT_NEAR(volume(app.drawn_slice()), 1.0, 0.01);
}

TEST_F(InTheWindow, ACapsLockThatIsMadeAControlKeyIsOne) {
    constexpr int kCapsLock = 66;
    on_display("setxkbmap -option ctrl:nocaps");
    act(fmt::format("keydown {0} key g keyup {0}", kCapsLock));
    on_display("setxkbmap -option ''");
    EXPECT_EQ(app.actions().page, Page::kGallery);
}

TEST(OnAScaledScreen, TheWindowFits) {
    on_display("xprop -root -f RESOURCE_MANAGER 8s -set RESOURCE_MANAGER 'Xft.dpi: 192'");
    EXPECT_EQ(Window({1000, 300}).pixels(), (Extent{1280, 600}));
    EXPECT_EQ(Window({500, 700}).pixels(), (Extent{1000, 720}));
    on_display("xprop -root -remove RESOURCE_MANAGER");
}

}  // namespace
}  // namespace choron::test
