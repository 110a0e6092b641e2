#pragma once

#include <functional>
#include <string>

#include "base/timing.h"
#include "output/export_job.h"

namespace choron::cli {

/// From now on the first Ctrl+C or SIGTERM makes `Progress::show` throw, so that files are left
/// tidy.
void catch_interruptions();

/// A line on the terminal that counts through long work, and is wiped when that ends.
class Progress {
public:
    /// A total of 0 is not known.
    Progress(std::string label, int total);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void show(int done);
    void show(const std::string& words);

private:
    std::string label_;
    int total_;
    Stopwatch stopwatch_;
    double next_ms_ = 0.0;
};

/// Does the work, showing its stages on a terminal and printing its warnings.
void with_notices(const std::function<void()>& work);

/// Does all of a job, and shows its progress.
void finish(ExportJob& job, const std::string& label);

}  // namespace choron::cli
