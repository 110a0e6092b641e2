#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "recording/recording_file.h"
#include "scene/load.h"

namespace choron {

/// What the window scales a mesh file's longest side to, in metres.
inline constexpr double kShownSize = 1.6;

/// Loads scenes, meshes and recordings in the background, one at a time.
class Loader {
public:
    struct Request {
        std::string source;
        LoadOptions options;
        bool is_reload = false;  ///< of the scene that is open, so the view is to stay
    };

    struct Loaded {
        Request request;
        std::variant<Scene, OpenedRecording> content;
        std::string warnings;
    };

    struct Stage {
        std::string name;
        double part_done = 0.0;
    };

    Loader() = default;
    Loader(const Loader&) = delete;
    Loader& operator=(const Loader&) = delete;
    ~Loader() { cancel(); }

    void start(Request request);
    bool is_busy() const { return work_.valid(); }
    const std::string& source() const { return source_; }
    Stage stage() const;

    /// The work ends at its next stage, and gives nothing.
    void cancel() { is_cancelled_ = true; }

    /// What has been loaded, once. Throws whatever the load did.
    std::optional<Loaded> take();

    /// Names the request that the open scene came from, or none.
    void watch(std::optional<Request> request);
    const std::optional<Request>& watched() const { return watched_; }

    /// Whether the watched file has been saved since it was last read.
    bool is_stale() const;

private:
    Loaded load(const Request& request);

    std::string source_;
    std::optional<Request> watched_;
    std::filesystem::file_time_type watched_time_;
    std::filesystem::file_time_type started_time_;

    mutable std::mutex mutex_;
    Stage stage_;
    std::atomic<bool> is_cancelled_ = false;
    std::future<Loaded> work_;  ///< last, so that it is waited for first
};

}  // namespace choron
