#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <string>
#include <utility>

#include "base/timing.h"

namespace choron::cli {

/// A line on the terminal that counts through long work, and is wiped when that ends.
class Progress {
public:
    Progress(std::string label, int total) : label_(std::move(label)), total_(total) {}
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (is_terminal_) std::fputs(kWipe, stderr);
    }

    void show(int done) {
        if (!is_terminal_ || stopwatch_.ms() < next_ms_) return;
        next_ms_ = stopwatch_.ms() + 100.0;
        fmt::print(stderr, "{}{}: {} of {}", kWipe, label_, done, total_);
    }

private:
    static constexpr const char* kWipe = "\r\x1b[K";

    std::string label_;
    int total_;
    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    Stopwatch stopwatch_;
    double next_ms_ = 0.0;
};

}  // namespace choron::cli
