#include "base/background.h"

#include <chrono>
#include <mutex>
#include <vector>

namespace choron {
namespace {

/// Destroying a future of `std::async` joins its thread.
struct BackgroundThreads {
    std::mutex mutex;
    std::vector<std::shared_future<void>> running;
};

BackgroundThreads& background_threads() {
    static BackgroundThreads threads;
    return threads;
}

}  // namespace

void start_in_background(std::packaged_task<void()> task) {
    BackgroundThreads& threads = background_threads();
    const std::scoped_lock lock(threads.mutex);
    std::erase_if(threads.running, [](const std::shared_future<void>& thread) {
        return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    // The task goes as soon as it is done, and with it a result that nobody wants.
    threads.running.emplace_back(std::async(
        std::launch::async, [own = std::move(task)]() mutable { std::exchange(own, {})(); }));
}

void wait_for_background() {
    BackgroundThreads& threads = background_threads();
    std::unique_lock lock(threads.mutex);
    const std::vector<std::shared_future<void>> running = threads.running;
    lock.unlock();
    for (const std::shared_future<void>& thread : running) thread.wait();
}

}  // namespace choron
