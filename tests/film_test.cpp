#include "support/recordings.h"

namespace choron::test {
namespace {

class Films : public ::testing::Test {
protected:
    /// Half a second of a box that moves to the right, with a cut near the end.
    Films() {
        scratch.write("a.toml", fmt::format(R"([world]
            {}
            [view]
            camera = {{ eye = [0, 0, 6], target = [0, 0, 0] }}
            [[body]]
            shape = {{ type = 'box', cells = [1, 1, 1, 1] }}
            velocity = [2, 0, 0, 0]
            [[event]]
            step = 25
            cut = {{ normal = [0, 1, 0, 0] }})",
                                            kFreeSpace));
        scratch.choron("run a.toml --steps 30 --record a.chrec");
    }

    /// Width, height, rate and frames, as ffprobe counts them.
    std::string probe(const std::string& name) const {
        std::filesystem::copy_file(scratch / name, scratch / "probed",
                                   std::filesystem::copy_options::overwrite_existing);
        return scratch
            .shell(
                "ffprobe -v error -count_frames -show_entries "
                "stream=width,height,r_frame_rate,nb_read_frames -of csv=p=0 probed")
            .out;
    }

    /// One frame of a film or a picture, as bytes of red, green and blue.
    Eigen::ArrayXd pixels(const std::string& name, int frame = 0) const {
        const std::string bytes =
            scratch
                .shell(fmt::format("ffmpeg -v error -i {} -vf 'select=eq(n\\,{})' -frames:v 1 -f "
                                   "rawvideo -pix_fmt rgb24 -",
                                   name, frame))
                .out;
        EXPECT_FALSE(bytes.empty()) << name;
        return Eigen::Map<const Eigen::ArrayX<std::uint8_t>>(
                   reinterpret_cast<const std::uint8_t*>(bytes.data()), std::ssize(bytes))
            .cast<double>();
    }

    double difference(const std::string& film, int frame, const std::string& picture) const {
        return (pixels(film, frame) - pixels(picture)).abs().mean();
    }

    void render(const std::string& arguments) const {
        const Outcome outcome = scratch.choron("render " + arguments);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
    }

    Scratch scratch;
};

TEST_F(Films, HasTheSizeRateAndFramesThatWereAskedFor) {
    render("a.chrec -o a.mp4 --size 64x48");
    EXPECT_EQ(probe("a.mp4"), "64,48,60/1,30\n");
    render("a.toml -o a.MP4 --size 65x47 --steps 60 --from 30 --fps 24 --speed 0.5");
    EXPECT_EQ(probe("a.MP4"), "65,47,24/1,24\n");
    render("a.chrec -o a.gif --size 33x21 --fps 20");
    EXPECT_EQ(probe("a.gif"), "33,21,20/1,10\n");
    render("a.chrec -o b.mp4 --size 1x1 --fps 12.5 --speed 1.25");
    EXPECT_EQ(probe("b.mp4"), "1,1,25/2,5\n");
}

TEST_F(Films, AnyNameWorksAndStaysText) {
    std::filesystem::create_directory(scratch / "-x: %d $(y)");
    render(R"(a.chrec --size 32x32 --fps 10 -o "-a 'b' \"c\"; touch d.mp4")");
    EXPECT_EQ(probe(R"(-a 'b' "c"; touch d.mp4)"), "32,32,10/1,5\n");
    render("a.chrec --size 32x32 --fps 10 -o '-x: %d $(y)/pipe:1 %03d.gif'");
    EXPECT_EQ(probe("-x: %d $(y)/pipe:1 %03d.gif"), "32,32,10/1,5\n");
    EXPECT_EQ(scratch.files().size(), 5);
}

TEST_F(Films, AFrameShowsItsSimulatedTimeInEveryFormat) {
    const std::string size = " --size 96x64 ";
    render("a.toml --steps 12 -o right.png" + size);
    render("a.toml --steps 18 -o later.png" + size);
    for (const std::string name : {"f.mp4", "f.gif", "f-%02d.png"}) {
        render(fmt::format("a.chrec --fps 10 --no-blade -o {}{}", name, size));
        EXPECT_LT(difference(name, 2, "right.png"), 2.5) << name;
        EXPECT_LT(difference(name, 2, "right.png"), difference(name, 2, "later.png") / 2.0) << name;
    }
    EXPECT_TRUE(std::filesystem::exists(scratch / "f-04.png"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "f-05.png"));

    // In slow motion the box is half way between two steps, where it is after one at half its
    // speed.
    render("a.chrec --steps 1 --speed 0.5 --no-blade -o slow-%d.png" + size);
    scratch.shell("sed 's/velocity = .2/velocity = [1/' a.toml > b.toml");
    render("b.toml --steps 1 -o half.png" + size);
    EXPECT_LT(difference("slow-1.png", 0, "half.png"),
              difference("slow-0.png", 0, "half.png") / 10.0);
}

TEST_F(Films, ShowsOrHidesTheBladeAndCanBeSlicedAnew) {
    const std::string start = "a.chrec --steps 24 --size 96x64 ";
    render(start + "-o plain.png");
    render(start + "--blade -o blade.png");
    render(start + "--cursor -o cursor.png");
    render(start + "--normal 0,0,0,2 --offset 0.6 -o past.png");
    EXPECT_GT(difference("blade.png", 0, "plain.png"), 0.1);
    EXPECT_EQ(difference("cursor.png", 0, "plain.png"), 0.0);
    render(start + "--from 24 -o usual%d.png");
    render(start + "--from 24 --no-blade -o hidden%d.png");
    EXPECT_EQ(difference("usual0.png", 0, "blade.png"), 0.0);
    EXPECT_EQ(difference("hidden0.png", 0, "plain.png"), 0.0);

    // Past the box there is only sky, which is the same left and right.
    const Eigen::ArrayXXd rows = pixels("past.png").reshaped(3 * 96, 64);
    EXPECT_LT((rows.middleRows(3 * 63, 3) - rows.middleRows(3 * 32, 3)).abs().maxCoeff(), 3.0);
    EXPECT_GT(difference("past.png", 0, "plain.png"), 1.0);
}

TEST_F(Films, WithoutFfmpegItSaysSoAndOffersPngs) {
    const Outcome outcome = scratch.choron("render a.chrec -o a.mp4 --size 8x8", "PATH=/nowhere");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                AllOf(StartsWith("a.mp4: this needs ffmpeg"), HasSubstr("a-%04d.png")));
    EXPECT_EQ(
        scratch.choron("render a.chrec -o a-%04d.png --size 8x8 --fps 2", "PATH=/nowhere").status,
        0);
    EXPECT_THAT(scratch.files(), ElementsAre("a-0000.png", "a.chrec", "a.toml"));
}

TEST_F(Films, AFailedOrCancelledOneLeavesTheOldFile) {
    scratch.write("a.mp4", "old");
    scratch.write("bin/ffmpeg", "#!/bin/sh\necho 'no such codec' >&2\nexit 1\n");
    EXPECT_EQ(
        scratch.shell("chmod +x bin/ffmpeg; PATH=$PWD/bin \"$CHORON\" render a.chrec -o a.mp4").err,
        "a.mp4: ffmpeg failed: no such codec\n");
    EXPECT_EQ(scratch
                  .shell("\"$CHORON\" render a.toml --steps 99999 --size 64x64 -o a.mp4 & "
                         "until [ -n \"$(find . -name '*.part' -size +0)\" ]; do sleep 0.05; done; "
                         "kill -TERM $!; wait $!")
                  .err,
              "interrupted\n");
    EXPECT_THAT(scratch.choron("render a.chrec -o a.gif --fps 120").err,
                HasSubstr("100 frames a second"));
    EXPECT_THAT(scratch.choron("render a.chrec -o a.mp4 --speed 1e-6").err,
                HasSubstr("the limit is a million"));
    EXPECT_EQ(scratch.choron("render a.chrec -o a.mp4 --fps 0").status, 2);
    EXPECT_EQ(read_file(scratch / "a.mp4"), "old");
    EXPECT_THAT(scratch.files(), ElementsAre("a.chrec", "a.mp4", "a.toml", "bin"));
}

TEST_F(Films, FfmpegsStatusDecidesAndNotItsChatter) {
    scratch.write("bin/ffmpeg",
                  "#!/bin/sh\nseq 300 | sed 's/^/no version information /' >&2\n"
                  "PATH=${PATH#*:}\nulimit -f $BLOCKS\nexec ffmpeg \"$@\"\n");
    const auto render = [&](const std::string& name, std::string_view blocks) {
        return scratch.shell(
            fmt::format("chmod +x bin/ffmpeg; BLOCKS={} PATH=$PWD/bin:$PATH \"$CHORON\" render "
                        "a.chrec --size 256x256 --fps 20 -o {}",
                        blocks, name));
    };
    for (const std::string name : {"a.mp4", "a.gif"}) {
        EXPECT_EQ(render(name, "unlimited").status, 0);
        EXPECT_THAT(probe(name), AllOf(StartsWith("256,256,"), testing::EndsWith(",10\n")));

        // A limit on the size of files makes writing fail as a full disk does.
        const std::string film = read_file(scratch / name);
        EXPECT_THAT(render(name, "2").err, StartsWith(name + ": ffmpeg failed: "));
        EXPECT_EQ(read_file(scratch / name), film);
    }
}

}  // namespace
}  // namespace choron::test
