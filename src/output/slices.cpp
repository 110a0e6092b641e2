#include <utility>

#include "formats/triangle_files.h"
#include "output/exports.h"
#include "output/file_sequence.h"

namespace choron {
namespace {

class SliceExport final : public Job {
public:
    SliceExport(std::unique_ptr<Footage> footage, StepRange steps, std::filesystem::path output)
        : Job(steps.count()),
          footage_(std::move(footage)),
          steps_(steps),
          output_(std::move(output)),
          files_(output_) {}

private:
    void make(int item) override {
        const Shot shot = footage_->shot(footage_->time_of(steps_[item]));
        files_.add(format_triangles(slice(shot.snapshot, shot.view.frame()), output_));
    }

    bool finish() override {
        files_.publish();
        return true;
    }

    std::unique_ptr<Footage> footage_;
    StepRange steps_;
    std::filesystem::path output_;
    FileSequence files_;
};

}  // namespace

std::unique_ptr<Job> export_slices(std::unique_ptr<Footage> footage, StepRange steps,
                                   const std::filesystem::path& output) {
    if (!is_numbered(output)) steps.from = steps.to;
    return std::make_unique<SliceExport>(std::move(footage), steps, output);
}

}  // namespace choron
