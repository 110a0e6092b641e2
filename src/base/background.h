#pragma once

#include <future>
#include <type_traits>
#include <utility>

namespace choron {

/// Starts the task on a thread of its own, which is joined at the latest when the program ends.
void start_in_background(std::packaged_task<void()> task);

/// As `std::async`, but dropping the future does not wait for the work, which then runs to its end
/// for nothing. So the work must own all that it uses.
template <class Work>
std::future<std::invoke_result_t<Work>> run_in_background(Work work) {
    std::packaged_task<std::invoke_result_t<Work>()> task(std::move(work));
    auto result = task.get_future();
    start_in_background(std::packaged_task<void()>(std::move(task)));
    return result;
}

/// Waits for all such work that has been started so far, on any thread.
void wait_for_background();

}  // namespace choron
