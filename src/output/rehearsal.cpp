#include "output/rehearsal.h"

#include <limits>
#include <utility>

#include "recording/recorder.h"

namespace choron {
namespace {

class Rehearsal final : public ExportJob {
public:
    Rehearsal(const Scene& scene, std::function<void(Recording)> take)
        : ExportJob(scene.steps_in_film() + 1), simulation_(scene), take_(std::move(take)) {}

private:
    void make(int step) override {
        if (step > 0) simulation_.step();
        recorder_.add(RecordedStep::of(simulation_));
    }

    bool finish() override {
        recorder_.flush().wait();
        if (const auto failure = recorder_.take_failure()) throw Error(*failure);
        Recording recording = recorder_.status().recent;
        if (recording.last_step() + 1 < total())
            throw Error(
                "This film is too large for the timeline. Record it to a file, with choron run "
                "--record.");
        recording.film = simulation_.scene()->film;
        take_(std::move(recording));
        return true;
    }

    Simulation simulation_;
    Recorder recorder_{std::numeric_limits<double>::infinity()};
    std::function<void(Recording)> take_;
};

}  // namespace

std::unique_ptr<ExportJob> rehearse(const Scene& scene, std::function<void(Recording)> take) {
    return std::make_unique<Rehearsal>(scene, std::move(take));
}

}  // namespace choron
