#include "output/exports.h"
#include "recording/recording_file.h"

namespace choron {
namespace {

class RecordingCopy final : public ExportJob {
public:
    RecordingCopy(const Recording& recording, const std::filesystem::path& output)
        : ExportJob(static_cast<int>(recording.clips().size())),
          clips_(recording.clips()),
          keyframes_(recording.keyframes),
          edits_(recording.edits),
          film_(recording.film),
          file_(output) {}

private:
    void make(int item) override { file_.write(clips_[item]); }

    bool finish() override {
        file_.finish(keyframes_, edits_, film_);
        return true;
    }

    std::vector<Clip> clips_;
    Keyframes keyframes_;
    Edits edits_;
    std::optional<Film> film_;
    RecordingWriter file_;
};

}  // namespace

std::unique_ptr<ExportJob> export_recording(const Recording& recording,
                                            const std::filesystem::path& output) {
    return std::make_unique<RecordingCopy>(recording, output);
}

}  // namespace choron
