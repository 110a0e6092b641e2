#include "render/gpu_timer.h"

#include <utility>

namespace choron {
namespace {

/// Sent off at once, it is neither put off until the work has been issued, nor batched with later
/// commands that wait for the display.
void stamp(const Query& query) {
    glQueryCounter(query.name(), GL_TIMESTAMP);
    glFlush();
}

GLuint64 result_of(const Query& query, GLenum what) {
    GLuint64 result = 0;
    glGetQueryObjectui64v(query.name(), what, &result);
    return result;
}

}  // namespace

void GpuTimer::time(const std::function<void()>& work) {
    Timestamps stamps;
    stamp(stamps.start);
    work();
    stamp(stamps.end);
    pending_.push_back(std::move(stamps));
}

std::optional<double> GpuTimer::take_ms() {
    if (pending_.empty() || result_of(pending_.front().end, GL_QUERY_RESULT_AVAILABLE) == GL_FALSE)
        return std::nullopt;
    const GLuint64 start = result_of(pending_.front().start, GL_QUERY_RESULT);
    const GLuint64 end = result_of(pending_.front().end, GL_QUERY_RESULT);
    pending_.pop_front();
    return 1e-6 * static_cast<double>(end - start);
}

}  // namespace choron
