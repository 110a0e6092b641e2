#include <utility>

#include "output/exports.h"
#include "recording/recording_file.h"

namespace choron {
namespace {

class RecordingCopy final : public Job {
public:
    RecordingCopy(std::vector<Clip> clips, Keyframes keyframes, const std::filesystem::path& output)
        : Job(static_cast<int>(clips.size())),
          clips_(std::move(clips)),
          keyframes_(std::move(keyframes)),
          file_(output) {}

private:
    void make(int item) override { file_.write(clips_[item]); }

    bool finish() override {
        file_.finish(keyframes_);
        return true;
    }

    std::vector<Clip> clips_;
    Keyframes keyframes_;
    RecordingWriter file_;
};

}  // namespace

std::unique_ptr<Job> export_recording(const Recording& recording,
                                      const std::filesystem::path& output) {
    return std::make_unique<RecordingCopy>(recording.clips(), recording.keyframes, output);
}

}  // namespace choron
