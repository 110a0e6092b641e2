#include "gl/debug.h"

#include <glad/gl.h>

#include <utility>

namespace choron {

GlErrorListener::GlErrorListener(std::function<void(std::string_view)> hear)
    : hear_(std::move(hear)), previous_(std::exchange(newest_, this)) {}

GlErrorListener::~GlErrorListener() {
    newest_ = previous_;
}

void GlErrorListener::attach() {
    if (!exists()) return;
    glEnable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    glDebugMessageCallback(
        [](GLenum, GLenum type, GLuint, GLenum, GLsizei, const GLchar* message, const void*) {
            if (exists() &&
                (type == GL_DEBUG_TYPE_ERROR || type == GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR))
                newest_->hear_(message);
        },
        nullptr);
}

}  // namespace choron
