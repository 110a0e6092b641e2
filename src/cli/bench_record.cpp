#include <fmt/core.h>

#include <random>

#include "base/parallel.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "recording/frame_source.h"
#include "recording/recorder.h"
#include "scene/load.h"

namespace choron::cli {
namespace {

/// Two clips and one checkpoint, so that every round does the same work.
constexpr int kRoundSteps = 60;

/// Two runs of a scene take turns, and one of them is recorded. Short turns follow the machine's
/// drift. A recorded turn lasts until the recorder's thread has nothing left to do.
BenchCase recorded_against_plain(const std::string& name, const Scene& scene, int threads,
                                 int rounds, const std::filesystem::path& path) {
    constexpr int kTurnSteps = 10;
    Simulation plain(scene);
    Simulation recorded(*plain.scene());
    Recorder recorder(30.0);
    recorder.add(RecordedStep::of(recorded));
    recorder.start(path);

    double plain_ms = 0.0;
    const Trial round = [&] {
        double ms = plain_ms = 0.0;
        with_threads(threads, [&] {
            for (int turn = 0; turn < kRoundSteps / kTurnSteps; ++turn) {
                for (int i = 0; i < kTurnSteps; ++i) plain_ms += plain.step();
                const Stopwatch stopwatch;
                std::future<void> packed;
                for (int i = 0; i < kTurnSteps; ++i) {
                    recorded.step();
                    packed = recorder.add(RecordedStep::of(recorded));
                }
                packed.wait();
                ms += stopwatch.ms();
            }
        });
        return ms / kRoundSteps;
    };
    return compare(name, rounds, round, [&] { return plain_ms / kRoundSteps; });
}

/// Each round has a stroke of its own half way in.
Scene under_a_scalpel(int rounds) {
    Scene scene = parse_scene(
        "[[body]]\nshape = { type = 'box', cells = [6, 6, 6, 6] }\nposition = [0, 0.5, 0, 0]",
        "the benchmark");
    for (int round = 0; round < rounds; ++round) {
        const double x = (round + 0.6) / rounds - 0.5;
        scene.events.push_back(
            {round * kRoundSteps,
             Scalpel{Vec4::UnitX(), {{x, 1.0, 0.1, 0.0}, {x, 0.5, -0.1, 0.0}}, kRoundSteps}});
    }
    return scene;
}

/// A seek to a seeded step, by a player that has just been opened.
Trial seek_trial(const Recording& recording) {
    return [recording, random = std::mt19937(1)]() mutable {
        const std::unique_ptr<FrameSource> source = FrameSource::of(recording);
        source->recorded(0);
        const int step = std::uniform_int_distribution(kRoundSteps, recording.last_step())(random);
        const Stopwatch stopwatch;
        source->still(recording.time_of(step));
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
    const TemporaryFile file("file.chrec");
    const Scene block = load_scene("twisting-block");
    std::vector<BenchCase> cases{recorded_against_plain("record/step", block, 1, 10, file.path)};
    const Recording recording = open_recording(file.path).recording;
    const auto vertices =
        FrameSource::of(recording)->recorded(0).state.bodies[0].pieces[0].x().cols();
    const double raw = 4.0 * sizeof(float) * static_cast<double>(vertices * recording.last_step());
    cases.back().note =
        fmt::format("a recorded step against a plain one; the file is {:.1f}% of the raw floats",
                    100.0 * static_cast<double>(std::filesystem::file_size(file.path)) / raw);

    cases.push_back(recorded_against_plain("record/threads", block, 2, 21, file.path));
    cases.back().note = "the same on two threads, with the recorder's as a third";
    cases.push_back(recorded_against_plain("record/scalpel", under_a_scalpel(3), 1, 3, file.path));
    cases.back().note = "the first again, while a scalpel cuts the block";
    cases.push_back(long_seek_against_short(recording, file.path));
    return cases;
}

}  // namespace choron::cli
