#include <Eigen/Geometry>
#include <cstring>
#include <set>

#include "base/files.h"
#include "document/document.h"
#include "document/edits.h"
#include "output/file_sequence.h"
#include "output/surface_coder.h"
#include "output/web_page.h"
#include "render/bearings.h"
#include "support/recordings.h"

namespace choron::test {
namespace {

/// A box that flies along x at 2 m/s, so that its place tells the simulated time.
class Shots : public ::testing::Test {
protected:
    static std::string flying_box(std::string_view shots) {
        return fmt::format(
            "[world]\n{}\n[view]\ncamera = {{ eye = [0, 1, 7], target = [0, 0, 0] }}\n"
            "[[body]]\nname = '</script><img src=x onerror=alert(1)>'\n"
            "shape = {{ type = 'box', cells = [1, 1, 1, 1] }}\nvelocity = [2, 0, 0, 0]\n{}",
            kFreeSpace, shots);
    }

    static double time_in(const Still& still) {
        return still.snapshot.pieces.at(0).positions.row(0).mean() / 2.0;
    }

    Outcome run(const std::string& arguments) const {
        Outcome outcome = scratch.choron(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome;
    }

    std::string seconds_of(const std::string& film) const {
        return scratch.shell("ffprobe -v error -show_entries format=duration -of csv=p=0 " + film)
            .out;
    }

    Scratch scratch;
    std::string file = scratch.write("a.toml", flying_box(R"(
        [[shot]]
        to = 0.25
        [[shot]]
        duration = 1
        keyframe = [{ time = 0 }, { time = 1, rotation = [{ plane = "xw", degrees = 40 }] }]
        caption = '''%s %n {} "a" 'b' \c'''
        [[shot]]
        to = 0.75
        speed = 0.25
        ramp = 0.25
        [[shot]]
        from = 0
        to = 0.5
        normal = [0, 0, 1, 0])"));
};

TEST_F(Shots, InAHoldTheBodiesStandStillWhileTheSliceTurns) {
    const Scene scene = load_scene(file);
    const auto frames = FrameSource::of(scene, scene.steps_in_film());
    const Points first = frames->still(scene.film, 0.25).snapshot.pieces[0].positions;
    for (int frame = 0; frame < 60; ++frame) {
        const Still still = frames->still(scene.film, 0.25 + frame / 60.0);
        EXPECT_EQ(still.snapshot.pieces[0].positions, first);
        EXPECT_NEAR(degrees(std::acos(still.view.normal().w())), 40.0 * frame / 60.0, 1e-5);
        EXPECT_EQ(still.annotations.caption, R"(%s %n {} "a" 'b' \c)");
    }
}

TEST_F(Shots, SlowMotionEasesFromFullSpeedAndBackAndAReplayGoesBack) {
    const Scene scene = load_scene(file);
    const auto frames = FrameSource::of(scene, scene.steps_in_film());
    const auto shown = [&](double time) { return time_in(frames->still(scene.film, time)); };
    const auto speed = [&](double time) { return (shown(time + 0.004) - shown(time)) / 0.004; };
    EXPECT_NEAR(speed(1.25), 1.0, 0.01);
    EXPECT_NEAR(speed(1.373), 0.625, 0.01);
    EXPECT_NEAR(speed(1.9), 0.25, 1e-4);
    EXPECT_NEAR(speed(2.495), 1.0, 0.01);
    EXPECT_NEAR(shown(2.4999), 0.75, 1e-3);
    EXPECT_NEAR(shown(2.6), 0.1, 1e-6);
    EXPECT_NEAR(frames->still(scene.film, 2.6).view.normal().z(), 1.0, 1e-12);
}

TEST_F(Shots, AFilmLastsAsLongAsTheyAddUpToFromASceneOrItsRecording) {
    run("run a.toml --steps 60 --record a.chrec");
    for (const std::string source : {"a.toml", "a.chrec"}) {
        run(fmt::format("render {} -o a.mp4 --size 32x32 --fps 4", source));
        EXPECT_EQ(seconds_of("a.mp4"), "3.000000\n") << source;
    }
    run("render a.chrec -o a.mp4 --size 32x32 --fps 4 --no-shots");
    EXPECT_EQ(seconds_of("a.mp4"), "1.000000\n");
    EXPECT_THAT(scratch.choron("render a.toml --time 4 -o a.png").err,
                HasSubstr("the film's end, at 3 s"));
}

TEST_F(Shots, TheExplainerIsACaptionedMinute) {
    const Film film = load_scene("explainer").film;
    EXPECT_NEAR(film.duration(), 60.0, 1e-9);
    for (const Shot& shot : film.shots) EXPECT_FALSE(shot.captions.empty());
}

TEST_F(Shots, AReleasedRecordingHasNoneAndPlaysAsItWasRecorded) {
    const std::string path = project_file("tests/fixtures/recording-version-5.chrec").string();
    const Recording recording = open_recording(path).recording;
    EXPECT_TRUE(FrameSource::of(recording)->authored_film().shots.empty());
    run(fmt::format("render {} -o f%d.png --size 48x32 --no-blade --no-cursor", path));
    EXPECT_EQ(std::ssize(scratch.files()), recording.last_step() + 1);
}

TEST_F(Shots, AreWrittenToASceneAndReadBack) {
    const Film film = load_scene(file).film;
    Document document(flying_box(""), "box");
    Transaction edit(document.set_up());
    set_film(edit, film);
    const Film read = edit.built()->scene.film;
    ASSERT_EQ(read.shots.size(), 4);
    for (std::size_t i = 0; i < 4; ++i) {
        EXPECT_EQ(read.shots[i].captions, film.shots[i].captions);
        EXPECT_EQ(read.shots[i].keyframes.size(), film.shots[i].keyframes.size());
        EXPECT_NEAR(read.shots[i].simulated_at(0.2), film.shots[i].simulated_at(0.2), 1e-8);
    }
}

TEST_F(Shots, MistakesAreNamed) {
    for (const auto& [shot, words] : {std::pair("from = 1", "needs a duration"),
                                      {"from = 2\nto = 1", "to must be at least 2"},
                                      {"to = 1\nramp = 0.6", "half of the shot"},
                                      {"to = 1\ncaption = { text = 'a', body = 'b' }", "\"b\""}}) {
        scratch.write("b.toml", flying_box(fmt::format("[[shot]]\n{}", shot)));
        EXPECT_THAT(scratch.choron("run b.toml --steps 0").err,
                    AllOf(HasSubstr("b.toml:"), HasSubstr(words)));
    }
}

TEST_F(Shots, EachOverlayShowsAndATransparentBackdropHasAlpha) {
    const auto pixels = [&](const std::string& options) {
        run("render a.toml --steps 0 --size 320x240 -o a.png " + options);
        return scratch.shell("ffmpeg -v error -i a.png -f rawvideo -pix_fmt rgba -").out;
    };
    const std::string plain = pixels("");
    std::set<std::string> pictures{plain};
    for (const char* overlay : {"ruler", "compass", "readout", "labels", "ruler,compass,readout"})
        EXPECT_TRUE(pictures.insert(pixels(fmt::format("--overlay {}", overlay))).second)
            << overlay;

    const std::string clear = pixels("--backdrop transparent");
    constexpr std::size_t kMiddle = 4UL * (120 * 320 + 160);
    EXPECT_EQ(clear[3], '\0');
    EXPECT_EQ(clear.substr(kMiddle, 4), plain.substr(kMiddle, 4));
    EXPECT_EQ(pixels("--backdrop white").substr(0, 4), "\xff\xff\xff\xff");
}

TEST(Ticks, AreTheMultiplesInARangeAndAreFewAtAnyDistance) {
    EXPECT_EQ(ticks_between(-0.7, 1.0, 0.5), (std::vector{-0.5, 0.0, 0.5, 1.0}));
    EXPECT_TRUE(ticks_between(1.0, 1.0, tick_spacing(0.0)).empty());
    for (const double far : {-1e300, 1e300})
        EXPECT_LE(ticks_between(far, far + 1.0, 0.2).size(), 2);
}

// There, neighbouring ticks are one number, and no integer can count up to them.
TEST_F(Shots, TheRulerIsDrawnForASliceAtAnyDistance) {
    run("render a.toml --steps 0 --size 320x240 --offset 1e300 -o plain.png");
    const Outcome ruled = scratch.shell(
        "timeout -s KILL 120 $CHORON render a.toml --steps 0 --size 320x240 --offset 1e300 "
        "--overlay ruler -o ruled.png");
    ASSERT_EQ(ruled.status, 0) << ruled.err;
    EXPECT_NE(read_file(scratch / "ruled.png"), read_file(scratch / "plain.png"));
}

TEST_F(Shots, AccentsGreekAndPunctuationHaveTheirOwnGlyphs) {
    std::set<std::string> pictures;
    for (const char* letter : {"e", "é", "ő", "ψ", "Ω", "“", "—", "…", "?", "\\U0001F600"}) {
        scratch.write("b.toml",
                      flying_box(fmt::format("[[shot]]\nduration = 1\ncaption = \"{}\"", letter)));
        run("render b.toml --time 0 --size 256x256 --backdrop white -o b.png");
        EXPECT_TRUE(pictures.insert(read_file(scratch / "b.png")).second) << letter;
    }
}

// But for the skin's number, which comes first, it is what a page that starts there would hold.
TEST_F(Shots, APageCodesASkinAgainWhenItsPaintChanges) {
    const Snapshot plain = take_snapshot(parse_scene(flying_box(""), "a.toml").start);
    Snapshot painted = plain;
    painted.pieces[0].paint = std::make_shared<Paint>(Paint{.voxels = {Paint::Voxel{255, 0, 0}}});
    SurfaceCoder fresh;
    fresh.add(painted);

    SurfaceCoder coder;
    coder.add(plain);
    coder.take();
    EXPECT_EQ(coder.add(painted), std::vector{1});
    EXPECT_EQ(coder.take().substr(1), fresh.take().substr(1));
    EXPECT_EQ(coder.add(painted), std::vector{1});
}

TEST_F(Shots, ARecordingThatIsTooLargeForAPageIsThinnedOrRefused) {
    const Scene scene = load_scene(scratch.write("b.toml", kTinyScene));
    const auto make = [&](double vertices) {
        const auto job = export_page(FrameSource::of(scene, 240), Film::plain(0.0, 4.0), 1.0,
                                     scratch / "a.html", {.vertices = vertices});
        while (job->advance()) {
        }
        return std::filesystem::file_size(scratch / "a.html");
    };
    EXPECT_THAT([&] { make(16 * 10); },
                ThrowsMessage<Error>(AllOf(HasSubstr(" MB"), HasSubstr("--from and --steps"))));
    EXPECT_FALSE(std::filesystem::exists(scratch / "a.html"));
    EXPECT_LT(make(16 * 50), make(1e6));
}

class AnimatedGltf : public Shots {
protected:
    AnimatedGltf() {
        scratch.write(
            "b.toml",
            "[[body]]\nshape = { type = 'ball', elements = 500 }\nposition = [0, 1, 0, -0.3]\n"
            "velocity = [0, 0, 0, 1]\n[[event]]\nstep = 10\ncut = { normal = [1, 0, 0, 0.2], part "
            "= 1 }");
        run("export b.toml --what slices --steps 30 --every 5 -o b.glb");
    }

    double volume_at(int step) const {
        return run(fmt::format("slice b.toml --json --steps {}", step)).json()["slice"]["volume"];
    }
};

TEST_F(AnimatedGltf, ShowsOneColouredSliceAtATime) {
    const std::string bytes = read_file(scratch / "b.glb");
    std::array<std::uint32_t, 5> header{};
    std::memcpy(header.data(), bytes.data(), sizeof header);
    ASSERT_EQ(header[2], bytes.size());
    const auto root = nlohmann::json::parse(bytes.substr(20, header[3]));
    const auto read = [&]<class Item>(std::size_t accessor, const Item& /*kind*/) {
        const auto& view =
            root["bufferViews"][root["accessors"][accessor]["bufferView"].get<std::size_t>()];
        const auto* first = reinterpret_cast<const Item*>(bytes.data() + 28 + header[3] +
                                                          view["byteOffset"].get<std::size_t>());
        return std::span(first, view["byteLength"].get<std::size_t>() / sizeof(Item));
    };
    for (const int step : {0, 15, 30}) {
        double volume = 0.0;
        for (std::size_t i = 0; const auto& sampler : root["animations"][0]["samplers"]) {
            const auto times = read(sampler["input"], 0.0F);
            const std::size_t key =
                std::ranges::upper_bound(times, step / 60.0) - times.begin() - 1;
            const std::size_t node = root["animations"][0]["channels"][i++]["target"]["node"];
            const auto& mesh =
                root["meshes"][root["nodes"][node]["mesh"].get<std::size_t>()]["primitives"][0];
            const auto x = read(mesh["attributes"]["POSITION"], Eigen::Vector3f::Zero().eval());
            const float scale = read(sampler["output"], 0.0F)[3 * key];
            for (const auto [a, b, c] : read(mesh["indices"], std::array<std::uint32_t, 3>()))
                volume += scale * x[a].dot(x[b].cross(x[c])) / 6.0;
            EXPECT_TRUE(mesh["attributes"].contains("COLOR_0"));
        }
        EXPECT_NEAR(volume, volume_at(step), 1e-5) << step;
    }
}

TEST_F(AnimatedGltf, PlaysInBlender) {
    if (scratch.shell("command -v blender").status != 0) GTEST_SKIP() << "Blender is not installed";
    scratch.write("volumes.py", R"(
import bmesh, bpy, json, numpy
numpy.bool = bool  # which Debian 12's Blender still asks of NumPy
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 60
bpy.ops.import_scene.gltf(filepath="b.glb")
volumes = []
for frame in (0, 15, 30):
    bpy.context.scene.frame_set(frame)
    volumes.append(0)
    for shape in (own for own in bpy.data.objects if own.type == "MESH"):
        mesh = bmesh.new()
        mesh.from_mesh(shape.data)
        mesh.transform(shape.matrix_world)
        volumes[-1] += mesh.calc_volume(signed=True)
        assert shape.data.color_attributes
json.dump(volumes, open("volumes.json", "w"))
)");
    const Outcome blender = scratch.shell(
        "PATH=/usr/bin:$PATH blender --background --python-exit-code 1 --python volumes.py");
    ASSERT_EQ(blender.status, 0) << blender.out << blender.err;
    const auto volumes = nlohmann::json::parse(read_file(scratch / "volumes.json"));
    for (const int i : {0, 1, 2}) EXPECT_NEAR(volumes[i].get<double>(), volume_at(15 * i), 1e-4);
}

TEST(FileSequence, IsFoundByAnyOfItsFilesAndByNoOther) {
    const Scratch scratch;
    for (const char* other : {"s-1.obj", "s-001.obj", "s-01.ply", "s--1.obj", "s-.obj", "t-01.obj"})
        scratch.write(other, "");
    EXPECT_TRUE(first_existing(scratch / "s-%02d.obj").empty());
    EXPECT_TRUE(first_existing(scratch / "absent/s-%02d.obj").empty());
    for (const char* own : {"s-123.obj", "s-07.obj"}) {
        scratch.write(own, "");
        EXPECT_EQ(first_existing(scratch / "s-%02d.obj"), scratch / own);
    }
}

}  // namespace
}  // namespace choron::test
