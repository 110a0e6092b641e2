#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "base/worker.h"
#include "recording/recording_file.h"

namespace choron {

/// Takes every step of a run, and packs it on a thread of its own. It always keeps the last few
/// seconds in memory, and between `start` and `stop` it also writes a file. Any thread may call it.
class Recorder {
public:
    explicit Recorder(double seconds_to_keep) : seconds_to_keep_(seconds_to_keep) {}

    /// Stops first.
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// This waits only if the packing has fallen behind. The future tells when it has caught up.
    std::future<void> add(RecordedStep step);

    /// Packs and writes all that has been added, with the last step stored exactly.
    std::future<void> flush();

    /// Begins a file at the last step that was added. Throws if that cannot be written.
    void start(const std::filesystem::path& path);
    void stop();

    struct Status {
        Recording recent;                       ///< what has been packed, which lags a little
        std::optional<double> seconds_in_file;  ///< absent unless a file is being written
    };
    Status status() const;

    /// Replaces what is kept by these steps, without their keyframes. Later steps follow on.
    void set_recent(const Recording& past);

    /// Why the file has been stopped, if it has been since the last call. What was written stays.
    std::optional<std::string> take_failure();

private:
    void pack_held_step(bool exactly);
    void end_clip();
    void pack_all();
    void guarded(const std::function<void()>& work);

    // These belong to the worker.
    double seconds_to_keep_;
    ClipWriter clips_;
    std::optional<RecordedStep> held_;  ///< the newest waits, since it may turn out to be the last
    std::optional<RecordingWriter> file_;

    mutable std::mutex mutex_;  ///< guards the next two
    Status status_;
    std::optional<std::string> failure_;

    Worker worker_;
};

}  // namespace choron
