#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "base/notices.h"

namespace choron {

struct WorkStage {
    std::string name;
    double part_done = 0.0;
};

/// Runs one slow job at a time on another thread, and collects its progress and its warnings.
template <class Result>
class BackgroundTask {
public:
    BackgroundTask() = default;
    BackgroundTask(const BackgroundTask&) = delete;
    BackgroundTask& operator=(const BackgroundTask&) = delete;
    ~BackgroundTask() { cancel(); }

    /// It must not be busy.
    template <class Work>
    void start(std::string first_stage, Work work) {
        stage_ = {std::move(first_stage)};
        warnings_.clear();
        is_cancelled_ = false;
        work_ = std::async(std::launch::async, [this, work = std::move(work)] {
            const Listener listener(
                [this](std::string_view name, double part) { report_stage(name, part); },
                [this](const std::string& warning) { warnings_ += warning + "\n"; });
            return work();
        });
    }

    bool is_busy() const { return work_.valid(); }

    WorkStage stage() const {
        const std::scoped_lock lock(mutex_);
        return is_cancelled_ ? WorkStage{"Stopping"} : stage_;
    }

    /// The work ends at its next stage, and gives nothing.
    void cancel() { is_cancelled_ = true; }

    /// The result, once, if it comes within the timeout. Throws whatever the work did.
    std::optional<Result> take(std::chrono::milliseconds timeout = {}) {
        if (!is_busy() || work_.wait_for(timeout) != std::future_status::ready) return std::nullopt;
        if (!is_cancelled_) return work_.get();
        work_ = {};
        return std::nullopt;
    }

    /// Of the work that was last taken.
    const std::string& warnings() const { return warnings_; }

private:
    void report_stage(std::string_view name, double part_done) {
        if (is_cancelled_) throw Error("cancelled");
        const std::scoped_lock lock(mutex_);
        stage_ = {std::string(name), part_done};
    }

    mutable std::mutex mutex_;
    WorkStage stage_;
    std::string warnings_;
    std::atomic<bool> is_cancelled_ = false;
    std::future<Result> work_;  ///< last, so that it is waited for first
};

}  // namespace choron
