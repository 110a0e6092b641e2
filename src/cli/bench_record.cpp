#include <fmt/core.h>
#include <unistd.h>

#include <random>

#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "recording/footage.h"
#include "recording/recorder.h"
#include "scene/load.h"

namespace choron::cli {
namespace {

/// Two clips and one checkpoint, so that every round does the same work.
constexpr int kRoundSteps = 60;
constexpr int kRecordedRounds = 10;

/// It is removed afterwards.
struct TemporaryRecording {
    ~TemporaryRecording() {
        std::error_code ignored;
        std::filesystem::remove(path, ignored);
    }

    std::filesystem::path path =
        std::filesystem::temp_directory_path() / fmt::format("choron-bench-{}.chrec", getpid());
};

/// Two runs of the block take turns, a step at a time, and one of them is recorded. Its time runs
/// until the recorder's thread has nothing left to do, so none of that work is hidden.
BenchCase recorded_against_plain(const std::filesystem::path& path) {
    const Scene block = load_scene("twisting-block");
    Simulation recorded(block);
    Simulation plain(block);
    Recorder recorder(30.0);
    recorder.add(Moment::of(recorded));
    recorder.start(path);

    double plain_ms = 0.0;
    const Trial round = [&] {
        double ms = plain_ms = 0.0;
        with_threads(1, [&] {
            for (int i = 0; i < kRoundSteps; ++i) {
                plain_ms += plain.step();
                ms += recorded.step();
                const Stopwatch stopwatch;
                recorder.add(Moment::of(recorded)).wait();
                ms += stopwatch.ms();
            }
        });
        return ms / kRoundSteps;
    };
    return compare("record/step", kRecordedRounds, round, [&] { return plain_ms / kRoundSteps; });
}

/// A seek to a seeded step, by a player that has just been opened.
Trial seek_trial(const Recording& recording) {
    return [recording, random = std::mt19937(1)]() mutable {
        const std::unique_ptr<Footage> footage = Footage::of(recording);
        footage->moment(0);
        const int step = std::uniform_int_distribution(kRoundSteps, recording.last_step())(random);
        const Stopwatch stopwatch;
        footage->shot(recording.time_of(step));
        return stopwatch.ms();
    };
}

/// Ten minutes are the block's ten seconds, over and over.
BenchCase long_seek_against_short(const Recording& brief, const std::filesystem::path& path) {
    RecordingWriter file(path);
    for (int repeat = 0; repeat < 60; ++repeat) {
        for (Clip clip : brief.clips()) {
            clip.chunk = std::make_shared<Block>(*clip.chunk);  // so that it is written again
            file.write(clip);
        }
    }
    file.finish();
    BenchCase result =
        compare("record/seek", 101, seek_trial(open_recording(path).recording), seek_trial(brief));
    result.note = "a seek in ten minutes, against one in ten seconds";
    return result;
}

}  // namespace

std::vector<BenchCase> bench_record() {
    const TemporaryRecording file;
    std::vector<BenchCase> cases{recorded_against_plain(file.path)};
    const Recording recording = open_recording(file.path).recording;
    const auto vertices = Footage::of(recording)->moment(0).state.bodies[0].pieces[0].x.cols();
    const double raw = 4.0 * sizeof(float) * static_cast<double>(vertices * recording.last_step());
    cases.back().note =
        fmt::format("a recorded step against a plain one; the file is {:.1f}% of the raw floats",
                    100.0 * static_cast<double>(std::filesystem::file_size(file.path)) / raw);

    cases.push_back(long_seek_against_short(recording, file.path));
    return cases;
}

}  // namespace choron::cli
