#include "output/export_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"

namespace choron {

std::string ExportJob::progress() const {
    if (done_ == total_) return "finishing";
    std::string count = fmt::format("{} of {}", done_, total_);
    if (done_ < 2 || since_first_.ms() < 500.0) return count;
    const double seconds = since_first_.ms() / 1000.0 / (done_ - 1) * (total_ - done_);
    return seconds < 90.0 ? fmt::format("{}, about {:.0f} s left", count, std::ceil(seconds))
                          : fmt::format("{}, about {:.0f} min left", count, seconds / 60.0);
}

int frame_count(double frames, const std::filesystem::path& output) {
    if (frames > 1e6) {
        throw Error(
            {output.string()},
            fmt::format("the film would have {:.0f} frames; the limit is a million", frames));
    }
    return static_cast<int>(std::max(1.0, std::round(frames)));
}

}  // namespace choron
