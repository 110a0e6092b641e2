#include "recording/recorder.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace choron {
namespace {

constexpr std::size_t kMostRecentBytes = 512 << 20;

/// With a clip, these are what a crash can lose.
constexpr double kMostSecondsWaiting = 0.3;
constexpr double kMostStepsWaiting = 18.0;

/// A longer step than this goes straight to the file, since a few would make a second.
constexpr double kLongStep = 0.1;

}  // namespace

Recorder::~Recorder() {
    stop();
}

std::future<void> Recorder::add(RecordedStep step) {
    const double time_step = step.state.settings.time_step;
    const auto hold = [this, next = std::make_shared<RecordedStep>(std::move(step))] {
        guarded([&] {
            pack_held_step(false);
            held_ = std::move(*next);
        });
    };
    const double waiting = std::clamp(kMostSecondsWaiting / time_step, 1.0, kMostStepsWaiting);
    std::future<void> done = worker_.post(hold, static_cast<std::size_t>(waiting));
    if (time_step > kLongStep) flush().wait();
    return done;
}

std::future<void> Recorder::flush() {
    return worker_.post([this] { guarded([&] { pack_all(); }); });
}

void Recorder::start(const std::filesystem::path& path) {
    stop();
    const auto begin_file = [&] {
        pack_all();
        const Recording recent = status().recent;
        try {
            file_.emplace(path).write(
                recent.trimmed(recent.last_step(), recent.last_step()).clips().front());
            file_->publish();
        } catch (...) {
            file_.reset();
            throw;
        }
        const std::scoped_lock lock(mutex_);
        status_.seconds_in_file = 0.0;
    };
    worker_.post(begin_file).get();
}

void Recorder::stop() {
    const auto end_file = [&] {
        if (file_) guarded([&] { pack_all(); });
        if (file_) guarded([&] { file_->finish(); });
        file_.reset();
        const std::scoped_lock lock(mutex_);
        status_.seconds_in_file.reset();
    };
    worker_.post(end_file).get();
}

Recorder::Status Recorder::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

void Recorder::set_recent(const Recording& past) {
    Recording recording;
    for (const Clip& clip : past.clips()) recording.append(clip);
    recording.keep_last(seconds_to_keep_, kMostRecentBytes);
    const auto replace = [&] {
        guarded([&] { pack_all(); });
        clips_.break_off();
        const std::scoped_lock lock(mutex_);
        status_.recent = std::move(recording);
    };
    worker_.post(replace).get();
}

std::optional<std::string> Recorder::take_failure() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(failure_, std::nullopt);
}

void Recorder::pack_held_step(bool exactly) {
    if (!held_) return;
    RecordedStep step = std::move(*held_);
    held_.reset();
    if (clips_.is_full_for(step)) guarded([&] { end_clip(); });
    clips_.add(std::move(step), exactly);
}

void Recorder::end_clip() {
    const std::optional<Clip> clip = clips_.finish();
    if (!clip) return;
    Recording recent = status().recent;
    recent.append(*clip);
    recent.keep_last(seconds_to_keep_, kMostRecentBytes);
    std::unique_lock lock(mutex_);
    status_.recent = std::move(recent);
    lock.unlock();

    if (!file_) return;
    file_->write(*clip);
    lock.lock();
    status_.seconds_in_file = status_.seconds_in_file.value_or(0.0) + clip->count * clip->time_step;
}

void Recorder::pack_all() {
    pack_held_step(true);
    end_clip();
}

void Recorder::guarded(const std::function<void()>& work) {
    try {
        work();
    } catch (const std::exception& exception) {
        file_.reset();
        const std::scoped_lock lock(mutex_);
        failure_ = describe(exception);
        if (const auto seconds = std::exchange(status_.seconds_in_file, std::nullopt)) {
            *failure_ +=
                fmt::format("; the recording has stopped, and keeps its first {:.1f} s", *seconds);
        }
    }
}

}  // namespace choron
