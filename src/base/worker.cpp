#include "base/worker.h"

#include <utility>

namespace choron {

Worker::Worker() : thread_([this](const std::stop_token& stop) { run(stop); }) {}

std::future<void> Worker::post(std::function<void()> task, std::size_t most_waiting) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return tasks_.size() < most_waiting; });
    std::future<void> done = tasks_.emplace_back(std::move(task)).get_future();
    changed_.notify_all();
    return done;
}

void Worker::run(const std::stop_token& stop) {
    while (true) {
        std::unique_lock lock(mutex_);
        if (!changed_.wait(lock, stop, [&] { return !tasks_.empty(); })) return;
        std::packaged_task<void()> task = std::move(tasks_.front());
        tasks_.pop_front();
        changed_.notify_all();
        lock.unlock();
        task();
    }
}

}  // namespace choron
