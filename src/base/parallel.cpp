#include "base/parallel.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <optional>

namespace choron {

void share_out(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (tbb::this_task_arena::max_concurrency() == 1) {
        for (std::size_t i = 0; i < count; ++i) work(i);
    } else {
        tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner());
    }
}

void in_isolation(const std::function<void()>& work) {
    tbb::this_task_arena::isolate(work);
}

void with_threads(int threads, const std::function<void()>& work) {
    if (threads == 0) {
        work();
        return;
    }
    // Without this, oneTBB would not start more threads than there are cores. It holds for the
    // whole process, so it is never used to ask for fewer.
    std::optional<tbb::global_control> limit;
    if (threads > tbb::info::default_concurrency())
        limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
    tbb::task_arena(threads).execute(work);
}

}  // namespace choron
