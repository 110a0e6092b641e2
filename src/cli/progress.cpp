#include "cli/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <utility>

#include "base/notices.h"

namespace choron::cli {
namespace {

constexpr const char* kWipe = "\r\x1b[K";

std::atomic<bool> is_interrupted = false;

/// While a job shows its progress, the work inside it shows none.
bool is_in_job = false;

void stop_if_interrupted() {
    if (is_interrupted) throw Error("interrupted");
}

bool has_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

}  // namespace

void catch_interruptions() {
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int caught) {
            is_interrupted = true;
            std::signal(caught, SIG_DFL);
        });
    }
}

Progress::Progress(std::string label, int total) : label_(std::move(label)), total_(total) {}

Progress::~Progress() {
    if (has_terminal()) std::fputs(kWipe, stderr);
}

void Progress::show(int done) {
    show(total_ > 0 ? fmt::format("{} of {}", done, total_) : std::to_string(done));
}

void Progress::show(const std::string& words) {
    stop_if_interrupted();
    if (is_in_job || stopwatch_.ms() < next_ms_ || !has_terminal()) return;
    next_ms_ = stopwatch_.ms() + 100.0;
    fmt::print(stderr, "{}{}: {}", kWipe, label_, words);
}

void with_notices(const std::function<void()>& work) {
    const Stopwatch stopwatch;
    const Listener listener(
        [&](std::string_view stage, double part_done) {
            stop_if_interrupted();
            if (stopwatch.ms() < 200.0 || !has_terminal()) return;
            const std::string amount =
                part_done > 0.0 ? fmt::format(": {:.0f}%", 100.0 * part_done) : "";
            fmt::print(stderr, "{}{}{}\r", kWipe, stage, amount);
        },
        [](const std::string& warning) {
            fmt::print(stderr, "{}{}\n", has_terminal() ? kWipe : "", warning);
        });
    work();
}

void finish(ExportJob& job, const std::string& label) {
    Progress progress(label, job.total());
    try {
        // The first item may need many steps to be simulated, which is worth showing.
        while (job.advance()) {
            is_in_job = false;
            progress.show(job.progress());
            is_in_job = true;
        }
    } catch (const Error&) {
        stop_if_interrupted();  // Ctrl+C reaches ffmpeg too, which then fails
        throw;
    }
}

}  // namespace choron::cli
