#include "app/loader.h"

#include <chrono>
#include <utility>

#include "base/notices.h"

namespace choron {
namespace {

/// The earliest time there is, if there is no such file.
std::filesystem::file_time_type saved_at(const std::string& source) {
    std::error_code absent;
    return std::filesystem::last_write_time(source, absent);
}

}  // namespace

void Loader::start(Request request) {
    if (is_busy()) return;
    source_ = request.source;
    started_time_ = saved_at(source_);
    if (request.is_reload) watched_time_ = started_time_;
    stage_ = {"Reading the file"};
    is_cancelled_ = false;
    work_ = std::async(std::launch::async,
                       [this, request = std::move(request)] { return load(request); });
}

Loader::Loaded Loader::load(const Request& request) {
    Loaded loaded{request};
    const Listener listener(
        [this](std::string_view name, double part_done) {
            if (is_cancelled_) throw Error("cancelled");
            const std::scoped_lock lock(mutex_);
            stage_ = {std::string(name), part_done};
        },
        [&](const std::string& warning) { loaded.warnings += warning + "\n"; });
    if (is_recording_file(request.source)) {
        loaded.content = open_recording(request.source);
    } else {
        loaded.content = load_scene(request.source, request.options);
    }
    return loaded;
}

Loader::Stage Loader::stage() const {
    const std::scoped_lock lock(mutex_);
    return is_cancelled_ ? Stage{"Stopping"} : stage_;
}

std::optional<Loader::Loaded> Loader::take() {
    if (!is_busy() || work_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return std::nullopt;
    if (!is_cancelled_) return work_.get();
    work_ = {};
    return std::nullopt;
}

void Loader::watch(std::optional<Request> request) {
    if (request)
        watched_time_ = request->source == source_ ? started_time_ : saved_at(request->source);
    watched_ = std::move(request);
}

bool Loader::is_stale() const {
    if (!watched_ || is_busy()) return false;
    const auto time = saved_at(watched_->source);
    return time != watched_time_ && time != std::filesystem::file_time_type::min();
}

}  // namespace choron
