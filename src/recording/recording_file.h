#pragma once

#include <filesystem>
#include <string>

#include "archive/block_file.h"
#include "recording/recording.h"

namespace choron {

inline constexpr std::string_view kRecordingEnding = ".chrec";

bool is_recording_file(const std::filesystem::path& path);

/// Writes a .chrec file a clip at a time.
class RecordingWriter {
public:
    explicit RecordingWriter(const std::filesystem::path& path);

    void write(const Clip& clip);

    /// As for `BlockWriter`.
    void publish() { file_.publish(); }
    void finish(const Keyframes& keyframes = {}, const Edits& edits = {},
                const std::optional<Film>& film = {});

private:
    BlockWriter file_;
};

struct OpenedRecording {
    Recording recording;  ///< never empty
    std::string warning;  ///< what is missing, and why, if the file is not whole
};

/// Opens all of the file that is sound. Throws if that is nothing.
OpenedRecording open_recording(const std::filesystem::path& path);

}  // namespace choron
