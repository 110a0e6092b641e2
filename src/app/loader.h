#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>

#include "app/background_task.h"
#include "document/document.h"
#include "recording/recording_file.h"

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
        std::variant<Document, OpenedRecording> content;
        std::string warnings;
    };

    /// It must not be busy.
    void start(Request request);
    bool is_busy() const { return work_.is_busy(); }
    const std::string& source() const { return source_; }
    WorkStage stage() const { return work_.stage(); }
    void cancel() { work_.cancel(); }

    /// What has been loaded, once. Throws whatever the load did.
    std::optional<Loaded> take();

    /// Names the request that the open scene came from, or none. Its file is as it was read, or as
    /// it has just been written.
    void watch(std::optional<Request> request, bool was_written = false);

    /// Starts to load that again, if its file has been saved since.
    void reload_if_stale();

private:
    std::string source_;
    std::optional<Request> watched_;
    std::filesystem::file_time_type watched_time_;
    std::filesystem::file_time_type started_time_;
    BackgroundTask<Loaded> work_;
};

}  // namespace choron
