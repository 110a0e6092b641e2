// No command loses a file: not its input, not another run's output, and not when it is killed.

#include <fcntl.h>

#include <cstdio>
#include <map>

#include "scene/save.h"
#include "support/recordings.h"

namespace {

std::function<void()> after_each_rename;

}  // namespace

// What a folder holds after a rename is what a process would leave that was killed just then.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" int rename(const char* from, const char* to) noexcept {
    const int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (after_each_rename) after_each_rename();
    return result;
}

namespace choron::test {
namespace {

using Folder = std::map<std::string, std::string>;

Folder contents_of(const Scratch& scratch) {
    Folder folder;
    for (const std::string& name : scratch.files()) {
        if (std::filesystem::is_regular_file(scratch / name))
            folder[name] = read_file(scratch / name);
    }
    return folder;
}

class SafeWriting : public ::testing::Test {
protected:
    SafeWriting() { scratch.write("tiny.toml", kTinyScene); }

    /// Shell commands that start the program, and wait until a file that matches has some bytes.
    static std::string in_background(std::string_view arguments, std::string_view pattern) {
        return fmt::format(
            "\"$CHORON\" {} --steps 999999999 & until [ -n \"$(find . -name '{}' -size +0)\" ]; "
            "do sleep 0.05; done; ",
            arguments, pattern);
    }

    Scratch scratch;
};

TEST_F(SafeWriting, NoCommandWritesOverAFileThatItReads) {
    const std::string tetrahedron =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
    for (const char* name : {"m.obj", "s0.obj", "s2.obj"}) scratch.write(name, tetrahedron);
    scratch.write("t.node", "4 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n");
    scratch.write("t.ele", "1 4 0\n1 1 2 3 4\n");
    scratch.write("g.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "scene": 0,
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "buffers": [{"byteLength": 60, "uri": "g.bin"}], "images": [{"uri": "g.png"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                      {"bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR"}]})");
    constexpr std::array<float, 12> kCorners{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    scratch.write("g.bin", std::string(reinterpret_cast<const char*>(kCorners.data()), 48) +
                               std::string{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});
    scratch.write("g.png", "a texture");
    scratch.write("host.g4tf", R"({"asset": {"dimension": 4}, "files": [{"uri": "part.g4tf"}],
                                   "nodes": [{"modelInstance": {"file": 0}}]})");
    scratch.write("rubber.toml", "model = 'neo-hookean'");
    scratch.write("pokes.toml", "radius,depth,force\n0.25,0.01,1\n0.25,0.02,3\n0.25,0.03,5\n");
    scratch.write("edits.chrec", "[[handle]]\nstep = 2\nfrom = [0, 0, 0, 0]\nby = [0.1, 0, 0, 0]");
    scratch.write("names.toml",
                  "[[body]]\nshape = { type = 'file', path = 'm.obj', elements = 50 }\n"
                  "material = 'rubber.toml'");
    scratch.write("borrows.toml", "[[body]]\nshape = { type = 'saved', path = 'saved.chbody' }");
    ASSERT_EQ(
        scratch
            .shell("\"$CHORON\" run tiny.toml --steps 5 --record a.chrec --save saved.toml && "
                   "\"$CHORON\" convert tiny.toml part.g4tf && mkdir sub && ln -s .. sub/up && "
                   "ln -s tiny.toml soft.toml && ln tiny.toml hard.toml && ln -s m.obj m.stl")
            .status,
        0);

    const Folder before = contents_of(scratch);
    for (const std::string_view command : {
             "run tiny.toml --save tiny.toml",
             "run tiny.toml --save sub/up/tiny.toml",
             "run tiny.toml --save hard.toml",
             "run tiny.toml --save soft.toml",
             "run soft.toml --save tiny.toml",
             "run names.toml --save rubber.toml",
             "run borrows.toml --save saved.toml",
             "run borrows.toml --save borrows.toml",
             "run a.chrec --record ./a.chrec",
             "slice m.obj --elements 50 -o m.obj",
             "slice names.toml -o m.stl",
             "slice tiny.toml --mesh m.obj -o m.obj",
             "export s0.obj --elements 50 --what slices --steps 3 -o s%d.obj",
             "export s2.obj --elements 50 --what slices --steps 3 -o s%d.obj",
             "export t.node --what totals --steps 1 -o t.ele",
             "export g.gltf --elements 50 --what vertices --steps 1 -o g.bin",
             "export g.gltf --elements 50 --what vertices --steps 1 -o g.png",
             "export saved.toml --what totals --steps 1 -o saved.chbody",
             "convert host.g4tf part.g4tf",
             "material convert rubber.toml -o rubber.toml",
             "material poke rubber.toml -o rubber.toml",
             "material fit pokes.toml --sample-radius 0.5 --sample-height 0.5 -o pokes.toml",
             "edit a.chrec edits.chrec -o a.chrec",
             "edit a.chrec edits.chrec -o edits.chrec",
         }) {
        const Outcome outcome = scratch.choron(command);
        EXPECT_EQ(outcome.status, 1) << command;
        EXPECT_THAT(outcome.err, HasSubstr("which this command reads")) << command;
        ASSERT_TRUE(contents_of(scratch) == before) << command;
    }
}

TEST_F(SafeWriting, ASavedWorldCanReplaceItselfUnlessItHasGainedEvents) {
    scratch.write("moving.toml", fmt::format("{}velocity = [6, 0, 0, 0]", kTinyScene));
    ASSERT_EQ(scratch.choron("run moving.toml --steps 10 --save a.toml").status, 0);
    ASSERT_EQ(scratch.choron("run a.toml --steps 10 --save ./a.toml").status, 0);
    EXPECT_NEAR(measure(load_scene(scratch / "a.toml").start.bodies[0]).centre.x(), 2.0, 1e-3);
    EXPECT_THAT(scratch.files(), ElementsAre("a.chbody", "a.toml", "moving.toml", "tiny.toml"));

    scratch.write("a.toml", read_file(scratch / "a.toml") + "[[event]]\nunpin = {}");
    EXPECT_THAT(scratch.choron("run a.toml --save a.toml").err, HasSubstr("would replace"));
}

// World n has the friction n in its scene, and the speed n in its bodies.
TEST_F(SafeWriting, ASaveThatIsKilledAtAnyMomentLeavesAMatchingPair) {
    const auto save = [](const Scratch& place, int n) {
        State state = parse_scene(kTinyScene, "tiny").start;
        state.settings.friction = n;
        state.bodies[0].pieces[0].v.edit().setConstant(n);
        std::vector<Folder> moments;
        after_each_rename = [&] { moments.push_back(contents_of(place)); };
        save_as_scene(place / "a.toml", state, {});
        after_each_rename = nullptr;
        EXPECT_THAT(place.files(), ElementsAre("a.chbody", "a.toml"));
        return moments;
    };
    const auto restore = [](const Scratch& place, const Folder& folder) {
        for (const auto& [name, bytes] : folder) std::ofstream(place / name) << bytes;
        const State state = load_scene(place / "a.toml").start;
        EXPECT_EQ(state.bodies[0].pieces[0].v()(0, 0), state.settings.friction);
        return static_cast<int>(state.settings.friction);
    };
    const Scratch first;
    save(first, 1);
    std::vector<int> worlds;
    for (const Folder& killed : save(first, 2)) {
        const Scratch second;
        worlds.push_back(restore(second, killed));
        for (const Folder& killed_again : save(second, 3))
            EXPECT_THAT(restore(Scratch(), killed_again), testing::AnyOf(worlds.back(), 3));

        const Scratch resumed;
        restore(resumed, killed);
        EXPECT_EQ(resumed.choron("run a.toml --steps 1 --save a.toml").status, 0);
    }
    EXPECT_THAT(worlds, ElementsAre(1, 2, 2, 2));
}

TEST_F(SafeWriting, ASecondRecorderOfOneFileIsRefusedAndTheFirstKeepsIt) {
    const Outcome outcome = scratch.shell(
        in_background("run tiny.toml --record a.chrec", "a.chrec") +
        "mkdir sub; \"$CHORON\" run tiny.toml --steps 7 --record b.chrec >/dev/null; "
        "\"$CHORON\" run b.chrec --steps 0 --record sub/../a.chrec; echo $?; kill $!; wait");
    EXPECT_EQ(outcome.out, "1\n");
    EXPECT_THAT(outcome.err, StartsWith("sub/../a.chrec: another run is writing this file"));
    const auto [recording, warning] = open_recording(scratch / "a.chrec");
    EXPECT_EQ(warning, "");
    EXPECT_EQ(FrameSource::of(recording)->recorded(0).state.step, 0);
    EXPECT_EQ(scratch.choron("run tiny.toml --steps 1 --record a.chrec").status, 0);
}

TEST_F(SafeWriting, AKilledExportsPartsAreRemovedAndALivingOnesKept) {
    AtomicFile living(scratch / "living.txt");
    living.append("kept");
    living.close();
    const std::size_t own_files = scratch.files().size();
    scratch.shell(in_background("export tiny.toml --what slices -o s%d.obj", "*-3.part") +
                  "kill -KILL $!; wait");
    EXPECT_GT(scratch.files().size(), own_files + 3);

    EXPECT_EQ(scratch.choron("slice tiny.toml -o other.obj").status, 0);
    living.publish();
    EXPECT_EQ(read_file(scratch / "living.txt"), "kept");
    EXPECT_THAT(scratch.files(), ElementsAre("living.txt", "other.obj", "tiny.toml"));
}

TEST_F(SafeWriting, ThreadsThatWriteInOneFolderDoNotTakeEachOthersParts) {
    std::vector<std::future<void>> writers(4);
    for (int name = 0; std::future<void> & writer : writers) {
        writer = std::async(std::launch::async, [path = scratch / std::to_string(name++)] {
            for (int i = 0; i < 500; ++i) write_file(path, std::to_string(i));
        });
    }
    for (std::future<void>& writer : writers) writer.get();
    EXPECT_THAT(scratch.files(), ElementsAre("0", "1", "2", "3", "tiny.toml"));
    EXPECT_EQ(read_file(scratch / "3"), "499");
}

}  // namespace
}  // namespace choron::test
