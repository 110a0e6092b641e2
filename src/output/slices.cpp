#include <utility>

#include "formats/triangle_files.h"
#include "output/exports.h"
#include "output/file_sequence.h"

namespace choron {
namespace {

class SliceExport final : public ExportJob {
public:
    SliceExport(std::unique_ptr<FrameSource> source, StepRange steps, std::filesystem::path output)
        : ExportJob(steps.count()),
          source_(std::move(source)),
          steps_(steps),
          output_(std::move(output)),
          files_(output_) {}

private:
    void make(int item) override {
        const Still still = source_->still(source_->time_of(steps_[item]));
        files_.add(format_triangles(slice(still.snapshot, still.view.frame()), output_));
    }

    bool finish() override {
        files_.publish();
        return true;
    }

    std::unique_ptr<FrameSource> source_;
    StepRange steps_;
    std::filesystem::path output_;
    FileSequence files_;
};

}  // namespace

std::unique_ptr<ExportJob> export_slices(std::unique_ptr<FrameSource> source, StepRange steps,
                                         const std::filesystem::path& output) {
    if (!is_numbered(output)) steps.from = steps.to;
    return std::make_unique<SliceExport>(std::move(source), steps, output);
}

}  // namespace choron
