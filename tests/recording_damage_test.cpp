#include "archive/body_file.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

class DamagedRecording : public ::testing::Test {
protected:
    DamagedRecording() {
        scratch.write("tiny.toml", kTinyScene);
        live = record(parse_scene(kTinyScene, "tiny"), 100, scratch / "whole.chrec");
        bytes = read_file(scratch / "whole.chrec");
    }

    OpenedRecording open(std::string_view content) const {
        return open_recording(scratch.write("a.chrec", content));
    }

    /// Expects that its last step is one of the run's.
    int check_last_step(const Recording& recording) const {
        const State last = FrameSource::of(recording)->recorded(recording.last_step()).state;
        EXPECT_LT(compare_states(last, live.at(last.step)), 1e-4);
        return last.step;
    }

    /// Shell commands that start a recording that would never end, and wait until it has grown.
    static std::string endless_recording() {
        return "\"$CHORON\" run tiny.toml --steps 999999999 --record a.chrec & "
               "until [ -n \"$(find . -name a.chrec -size +100k)\" ]; do sleep 0.05; done; ";
    }

    Scratch scratch;
    std::vector<State> live;
    std::string bytes;
};

TEST_F(DamagedRecording, CutAtAnyByteItOpensWithAWarningAndLosesUnderASecond) {
    int reached = -1;
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        OpenedRecording cut;
        const std::string error = error_of([&] { cut = open(bytes.substr(0, size)); });
        if (error != "no error") {
            ASSERT_EQ(reached, -1) << size << ": " << error;
            ASSERT_THAT(error, HasSubstr("a.chrec: "));
            continue;
        }
        ASSERT_THAT(cut.warning, HasSubstr("cut short")) << size;
        if (cut.recording.last_step() == reached) continue;
        const int step = check_last_step(cut.recording);
        EXPECT_THAT(step - std::exchange(reached, step), AllOf(testing::Gt(0), testing::Le(30)));
    }
    EXPECT_EQ(reached, 100);
}

TEST_F(DamagedRecording, AFlippedBitIsNoticedInEveryByte) {
    for (std::size_t place = 0; place < bytes.size(); ++place) {
        std::string flipped = bytes;
        flipped[place] ^= static_cast<char>(1 << place % 8);
        std::string warning;
        const std::string error = error_of([&] { warning = open(flipped).warning; });
        ASSERT_THAT(error + warning,
                    AllOf(HasSubstr("a.chrec: "),
                          testing::AnyOf(HasSubstr("damaged"), HasSubstr("newer"),
                                         HasSubstr("version 4 was never released"))))
            << place;
    }
}

TEST_F(DamagedRecording, WhatComesAfterTheDamageIsKept) {
    bytes[bytes.size() / 2] ^= 1;
    const auto [recording, warning] = open(bytes);
    EXPECT_THAT(warning, HasSubstr("steps are missing before step"));
    EXPECT_EQ(recording.last_step(), 70);
    EXPECT_EQ(check_last_step(recording), 100);
    EXPECT_EQ(scratch.choron("info a.chrec").err,
              "a.chrec" + warning.substr(warning.find(": warning")) + "\n");
}

TEST_F(DamagedRecording, ANewerVersionOrAnotherKindOfFileIsRefusedByName) {
    scratch.write("a.chrec", "choron recording 12" + bytes.substr(bytes.find('\n')));
    scratch.write("b.chrec", kTinyScene);
    const Outcome newer = scratch.choron("info a.chrec");
    EXPECT_EQ(newer.status, 1);
    EXPECT_EQ(newer.err,
              "a.chrec: recording version 12 needs a newer Choron; this one reads version 6\n");
    EXPECT_THAT(scratch.choron("info b.chrec").err,
                StartsWith("b.chrec: this is not a Choron recording"));
    EXPECT_THAT(scratch.choron("info c.chrec").err, StartsWith("c.chrec: cannot read the file"));
}

TEST_F(DamagedRecording, VersionsThatWereNeverReleasedAreRefusedByName) {
    for (int version = 1; version <= 4; ++version) {
        const std::string verdict = fmt::format(" version {} was never released", version);
        const std::string blocks = bytes.substr(bytes.find('\n'));
        EXPECT_THAT(error_of([&] { open(fmt::format("choron recording {}", version) + blocks); }),
                    HasSubstr("a.chrec: recording" + verdict));
        scratch.write("a.chbody", fmt::format("choron bodies {}", version) + blocks);
        EXPECT_THAT(error_of([&] { BodyFile(scratch / "a.chbody").read(0); }),
                    HasSubstr("a.chbody: bodies" + verdict));

        // A block that was copied from such a file has kept its version.
        const auto old = std::make_shared<Block>(*Block::pack(Block::Kind::kClip, ""));
        old->version = version;
        BlockWriter file(scratch / "b.chrec", {"recording", kArchiveVersion});
        file.write(old);
        file.finish();
        EXPECT_THAT(error_of([&] { open_recording(scratch / "b.chrec"); }),
                    HasSubstr("b.chrec: recording" + verdict));
    }
}

TEST_F(DamagedRecording, AKilledProcessLeavesOneThatOpens) {
    scratch.shell(endless_recording() + "kill -KILL $!; wait");
    const Outcome outcome = scratch.choron("info a.chrec --json");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, StartsWith("a.chrec: warning: the recording was cut short"));
    EXPECT_GT(outcome.json()["steps"], 100);
}

TEST_F(DamagedRecording, AnInterruptedProcessFinishesTheFile) {
    EXPECT_EQ(scratch.shell(endless_recording() + "kill -TERM $!; wait $!").status, 1);
    EXPECT_EQ(open_recording(scratch / "a.chrec").warning, "");
}

// When a step is done, no more than a second before it is still missing from the file.
TEST_F(DamagedRecording, TheFileNeverLagsASecondBehindTheRun) {
    for (const double time_step : {1.0 / 60.0, 0.1, 0.7}) {
        Scene scene = parse_scene(kTinyScene, "tiny");
        scene.start.settings.time_step = time_step;
        record(scene, 200, scratch / "a.chrec", [&](const State& state) {
            EXPECT_LE(state.time - open_recording(scratch / "a.chrec").recording.duration(),
                      1.0 + 1e-9);
        });
    }
}

// A limit on the size of files makes writing fail as a full disk does.
TEST_F(DamagedRecording, AFullDiskStopsItWithAMessageAndKeepsWhatWasWritten) {
    const Outcome full =
        scratch.shell("ulimit -f 100; \"$CHORON\" run tiny.toml --steps 999999 --record a.chrec");
    EXPECT_EQ(full.status, 1);
    const double kept = open_recording(scratch / "a.chrec").recording.duration();
    EXPECT_GT(kept, 1.0);
    EXPECT_THAT(full.err, AllOf(StartsWith("a.chrec: cannot write the file: "),
                                HasSubstr(fmt::format("keeps its first {:.1f} s", kept))));

    // If not even the first step fits, an older file of that name stays.
    EXPECT_EQ(scratch.shell("ulimit -f 1; \"$CHORON\" run tiny.toml --record whole.chrec").status,
              1);
    EXPECT_EQ(read_file(scratch / "whole.chrec"), bytes);
    EXPECT_THAT(scratch.files(), ElementsAre("a.chrec", "tiny.toml", "whole.chrec"));
}

}  // namespace
}  // namespace choron::test
