#pragma once

#include <filesystem>
#include <string>

#include "base/timing.h"

namespace choron {

/// An export that is done an item at a time, so that its caller can show progress. To cancel one,
/// destroy it: its files appear only at the end.
class ExportJob {
public:
    explicit ExportJob(int items) : total_(items) {}
    virtual ~ExportJob() = default;

    /// Does a little more, and returns whether any is left. If it throws, the job is of no more
    /// use.
    bool advance() {
        if (done_ == total_) return !finish();
        make(done_++);
        if (done_ == 1) since_first_ = {};
        return true;
    }

    int done() const { return done_; }
    int total() const { return total_; }

    /// Such as "12 of 600, about 40 s left".
    std::string progress() const;

private:
    virtual void make(int item) = 0;

    /// Returns false if it must be called again.
    virtual bool finish() = 0;

    int total_;
    int done_ = 0;

    /// The first item may have had many steps to simulate, and says nothing of the rest.
    Stopwatch since_first_;
};

/// Rounded, and at least 1. Throws if that is too many for a film.
int frame_count(double frames, const std::filesystem::path& output);

/// Every so many steps from one up to another, which must not be before it.
struct StepRange {
    int count() const { return (to - from) / every + 1; }
    int operator[](int i) const { return from + i * every; }

    int from = 0;
    int to = 0;
    int every = 1;
};

}  // namespace choron
