// A software renderer runs commands in turn, so its pictures never show a missing barrier. These
// tests hold the commands themselves against the rules of OpenGL 4.3, section 7.12.2.

#include <map>
#include <sstream>

#include "gl/context.h"
#include "render/renderer.h"
#include "support/gl_hook.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

GLint gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLint gl_integer(GLenum name, GLuint index) {
    GLint value = 0;
    glGetIntegeri_v(name, index, &value);
    return value;
}

/// The buffers of the compute shader in use, and whether it may store to each, by its own source.
std::map<GLint, bool> storage_in_use() {
    GLuint shader = 0;
    glGetAttachedShaders(gl_integer(GL_CURRENT_PROGRAM), 1, nullptr, &shader);
    std::string source(1 << 16, '\0');
    glGetShaderSource(shader, static_cast<GLsizei>(source.size()), nullptr, source.data());

    constexpr std::string_view kBlock = "layout(std430, binding = ";
    std::map<GLint, bool> buffers;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(kBlock)) continue;
        const int binding = std::stoi(line.substr(kBlock.size()));
        buffers[gl_integer(GL_SHADER_STORAGE_BUFFER_BINDING, binding)] =
            line.find("readonly") == std::string::npos;
    }
    return buffers;
}

/// Counts the uses of a buffer that no barrier orders against a shader's stores.
class HazardCounter {
public:
    int stores = 0;
    int stale_uses = 0;    ///< that may come before an earlier store
    int early_stores = 0;  ///< that may come before an earlier use
    GLbitfield ignored_barriers = 0;

private:
    /// The barriers that a buffer's last store still lacks, and whether it has been used since the
    /// last barrier that holds stores back.
    struct Pending {
        GLbitfield barriers = 0;
        bool is_in_use = false;
    };

    void use(GLint buffer, GLbitfield barrier) {
        if ((pending_[buffer].barriers & barrier) != 0) ++stale_uses;
        pending_[buffer].is_in_use = true;
    }

    std::map<GLint, Pending> pending_;
    GlHook<glMemoryBarrier> barrier_{[this](GLbitfield bits) {
        barrier_.real(bits);
        bits &= ~ignored_barriers;
        for (auto& [buffer, pending] : pending_) {
            pending.barriers &= ~bits;
            if ((bits & GL_SHADER_STORAGE_BARRIER_BIT) != 0) pending.is_in_use = false;
        }
    }};
    GlHook<glDispatchCompute> dispatch_{[this](GLuint x, GLuint y, GLuint z) {
        for (const auto& [buffer, is_stored] : storage_in_use()) {
            if (is_stored && pending_[buffer].is_in_use) ++early_stores;
            use(buffer, GL_SHADER_STORAGE_BARRIER_BIT);
            if (!is_stored) continue;
            pending_[buffer].barriers = GL_ALL_BARRIER_BITS;
            ++stores;
        }
        dispatch_.real(x, y, z);
    }};
    GlHook<glMultiDrawArraysIndirect> draw_{
        [this](GLenum mode, const void* offset, GLsizei count, GLsizei stride) {
            use(gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING), GL_COMMAND_BARRIER_BIT);
            use(gl_integer(GL_VERTEX_BINDING_BUFFER, 0), GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
            draw_.real(mode, offset, count, stride);
        }};
    GlHook<glGetBufferSubData> read_{[this](GLenum target, GLintptr at, GLsizeiptr size, void* to) {
        use(gl_integer(GL_SHADER_STORAGE_BUFFER_BINDING), GL_BUFFER_UPDATE_BARRIER_BIT);
        read_.real(target, at, size, to);
    }};
    GlHook<glBufferData> replace_{
        [this](GLenum target, GLsizeiptr size, const void* from, GLenum usage) {
            const GLint buffer = gl_integer(GL_SHADER_STORAGE_BUFFER_BINDING);
            use(buffer, GL_BUFFER_UPDATE_BARRIER_BIT);
            pending_[buffer] = {};  // its storage is new
            replace_.real(target, size, from, usage);
        }};
};

class Barriers : public ::testing::Test {
protected:
    /// Every view in turn, in mono and in stereo, as in a replay that is being edited.
    void draw_every_view() {
        for (std::size_t mode = 0; mode < kViewModeNames.size(); ++mode) {
            for (const Stereo stereo : {Stereo::kOff, Stereo::kSideBySide}) {
                const Display display{.mode = static_cast<ViewMode>(mode), .stereo = stereo};
                const Snapshot snapshot = take_snapshot(scene.start, display.inner_quantity());
                renderer.draw({.snapshot = snapshot, .display = display, .comparison = &snapshot},
                              {16, 16});
                renderer.slicer().read_back();
            }
        }
    }

    const Scene scene = one_body("", "shape = { type = 'ball', elements = 400 }");
    OffscreenContext context;
    Renderer renderer{Quality::kFast};
    HazardCounter hazards;
};

TEST_F(Barriers, OrderEveryStoreAgainstEveryUseInEveryView) {
    draw_every_view();
    EXPECT_GT(hazards.stores, 50);
    EXPECT_EQ(hazards.stale_uses, 0);
    EXPECT_EQ(hazards.early_stores, 0);
}

TEST_F(Barriers, AreEachMissedIfLeftOut) {
    for (const GLbitfield barrier : {GL_COMMAND_BARRIER_BIT, GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT,
                                     GL_BUFFER_UPDATE_BARRIER_BIT, GL_SHADER_STORAGE_BARRIER_BIT}) {
        hazards.ignored_barriers = barrier;
        hazards.stale_uses = 0;
        draw_every_view();
        EXPECT_GT(hazards.stale_uses, 0) << barrier;
    }
    EXPECT_GT(hazards.early_stores, 0);
}

}  // namespace
}  // namespace choron::test
