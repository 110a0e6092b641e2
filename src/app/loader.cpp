#include "app/loader.h"

#include <utility>

namespace choron {
namespace {

/// The earliest time there is, if there is no such file.
std::filesystem::file_time_type saved_at(const std::string& source) {
    std::error_code absent;
    return std::filesystem::last_write_time(source, absent);
}

}  // namespace

void Loader::start(Request request) {
    source_ = request.source;
    started_time_ = saved_at(source_);
    if (request.is_reload) watched_time_ = started_time_;
    work_.start("Reading the file", [request = std::move(request)] {
        if (is_recording_file(request.source))
            return Loaded{request, open_recording(request.source)};
        return Loaded{request, Document::open(request.source, request.options)};
    });
}

std::optional<Loader::Loaded> Loader::take() {
    std::optional<Loaded> loaded = work_.take();
    if (loaded) loaded->warnings = work_.warnings();
    return loaded;
}

void Loader::watch(std::optional<Request> request, bool was_written) {
    if (request) {
        const bool was_read = request->source == source_ && !was_written;
        watched_time_ = was_read ? started_time_ : saved_at(request->source);
        request->is_reload = true;
    }
    watched_ = std::move(request);
}

void Loader::reload_if_stale() {
    if (!watched_ || is_busy()) return;
    const auto time = saved_at(watched_->source);
    if (time != watched_time_ && time != std::filesystem::file_time_type::min()) start(*watched_);
}

}  // namespace choron
