#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace choron {

/// A thread that runs tasks in the order in which they come. It finishes them before it goes.
class Worker {
public:
    Worker();

    /// First waits until fewer than `most_waiting` tasks are. The future carries any exception.
    std::future<void> post(std::function<void()> task, std::size_t most_waiting = SIZE_MAX);

private:
    void run(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::packaged_task<void()>> tasks_;
    std::jthread thread_;
};

}  // namespace choron
