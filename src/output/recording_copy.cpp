#include "output/exports.h"
#include "recording/recording_file.h"

namespace choron {
namespace {

class RecordingCopy final : public Job {
public:
    RecordingCopy(const Recording& recording, const std::filesystem::path& output)
        : Job(static_cast<int>(recording.clips().size())),
          clips_(recording.clips()),
          keyframes_(recording.keyframes),
          edits_(recording.edits),
          file_(output) {}

private:
    void make(int item) override { file_.write(clips_[item]); }

    bool finish() override {
        file_.finish(keyframes_, edits_);
        return true;
    }

    std::vector<Clip> clips_;
    Keyframes keyframes_;
    Edits edits_;
    RecordingWriter file_;
};

}  // namespace

std::unique_ptr<Job> export_recording(const Recording& recording,
                                      const std::filesystem::path& output) {
    return std::make_unique<RecordingCopy>(recording, output);
}

}  // namespace choron
