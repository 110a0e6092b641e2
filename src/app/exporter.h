#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "app/sessions/sessions.h"
#include "output/film.h"

namespace choron {

enum class ExportKind : std::uint8_t {
    kMp4,
    kGif,
    kPngSequence,
    kWebPage,
    kScreenshot,
    kSlice,
    kSliceSequence,
    kGltf,
    kVertices,
    kTotals,
    kRecording,
    kScene,
};

inline constexpr std::array<std::string_view, 12> kExportNames{
    "MP4 film",  "GIF film",        "PNG sequence",  "web page",     "screenshot",
    "slice",     "slice sequence",  "animated glTF", "vertex paths", "energy and momentum",
    "recording", "world as a scene"};

/// Makes the window's files: recordings and exports. It asks before it replaces one.
class Exporter {
public:
    Exporter(Sessions& sessions, const Viewer& viewer, Messages& messages);

    void toggle_recording();

    /// The file that is being recorded, or that last was.
    const std::filesystem::path& recording_file() const { return recording_file_; }

    /// Of what is on the timeline: the replay's trimmed part, or else the last seconds. `then` is
    /// done once a file that takes a while is whole.
    void make(ExportKind kind, std::function<void()> then = {});

    /// Runs the scene as far as its shots go, and plays them on the timeline.
    void rehearse();

    /// The file that would be made.
    std::filesystem::path file_for(ExportKind kind) const;

    /// Gets on with any export. Call it once a frame.
    void update();

    /// Null unless an export is under way.
    const ExportJob* job() const { return job_.get(); }
    /// Empty for a rehearsal.
    const std::filesystem::path& job_file() const { return job_file_; }
    void cancel() { job_.reset(); }

    /// Without an ending. If it is empty, files are named after the scene, and numbered.
    std::string name;
    FilmOptions film;
    bool shows_frame = false;      ///< the picture has the film's shape
    std::size_t slice_format = 0;  ///< among `kTriangleFileEndings`
    int every = 1;                 ///< of tables and slice sequences

private:
    std::string suffix_of(ExportKind kind) const;
    void once_allowed(ExportKind kind,
                      const std::function<void(const std::filesystem::path&)>& write);
    void start(ExportKind kind, const std::filesystem::path& file);
    std::unique_ptr<ExportJob> job_for(ExportKind kind, const std::filesystem::path& file);
    void report(const std::filesystem::path& file);

    LiveRecorder& recorder() const { return sessions_.live().recorder(); }

    Sessions& sessions_;
    const Viewer& viewer_;
    Messages& messages_;
    std::filesystem::path recording_file_;
    std::filesystem::path job_file_;
    std::unique_ptr<ExportJob> job_;
    std::function<void()> then_;
};

}  // namespace choron
