// Stands in for base/parallel.cpp under ThreadSanitizer, which cannot see how a system's oneTBB
// synchronises, and so would take every task for a race.

#include <algorithm>
#include <future>
#include <utility>
#include <vector>

#include "base/parallel.h"

namespace choron {
namespace {

constexpr int kUsualThreads = 2;

thread_local int team_size = kUsualThreads;

}  // namespace

// Neighbouring items go to different threads, and nothing orders them, so any clash is seen.
void share_out(std::size_t count, const std::function<void(std::size_t)>& work) {
    const std::size_t shares = std::min<std::size_t>(count, team_size);
    const auto do_share = [&](std::size_t first) {
        for (std::size_t i = first; i < count; i += shares) work(i);
    };
    std::vector<std::future<void>> others;
    for (std::size_t i = 1; i < shares; ++i)
        others.push_back(std::async(std::launch::async, do_share, i));
    do_share(0);
    for (std::future<void>& other : others) other.get();
}

void in_isolation(const std::function<void()>& work) {
    work();
}

void with_threads(int threads, const std::function<void()>& work) {
    std::packaged_task<void()> task(work);
    const int before = std::exchange(team_size, threads == 0 ? team_size : threads);
    task();
    team_size = before;
    task.get_future().get();
}

}  // namespace choron
