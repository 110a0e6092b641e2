#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "app/background.h"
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

    void start(Request request);
    bool is_busy() const { return work_.is_busy(); }
    const std::string& source() const { return source_; }
    WorkStage stage() const { return work_.stage(); }
    void cancel() { work_.cancel(); }

    /// What has been loaded, once. Throws whatever the load did.
    std::optional<Loaded> take();

    /// Names the request that the open scene came from, or none.
    void watch(std::optional<Request> request);
    const std::optional<Request>& watched() const { return watched_; }

    /// Whether the watched file has been saved since it was last read.
    bool is_stale() const;

private:
    std::string source_;
    std::optional<Request> watched_;
    std::filesystem::file_time_type watched_time_;
    std::filesystem::file_time_type started_time_;
    Background<Loaded> work_;
};

}  // namespace choron
