#include "document/document.h"

#include "base/files.h"
#include "bodies/joining.h"
#include "document/amendment.h"
#include "document/autosave.h"
#include "document/edits.h"
#include "scene/material_file.h"
#include "support/cuts.h"
#include "support/models.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

using testing::Not;

constexpr std::string_view kHandWritten = R"(# A scene that somebody typed.
world.damping = 1   # a little

[[body]]  # the first
kind = 'rigid'
shape = { type = 'box', size = [0.5, 0.5, 0.5, 0.5], cells = [1, 1, 1, 1] }
position = [0, 1, 0, 0]

# The second hangs.
[[body]]
position = [
  2, # along x
  1, 0, 0,
]
material = 'jelly'

[view]
offset = 0.1

[body.shape]
type = 'box'
cells = [2, 2, 2, 2]   # coarse

[[body.pin]]
min = [1, 1.4, -1, -1]
max = [3, 2, 1, 1]

[[joint]]
type = 'rope'
bodies = [0, 'Body 2']
at = [0, 1, 0, 0]
to = [2, 1, 0, 0]

[[event]]   # a tug
step = 5
grab = { from = [2, 1, 0, 0], to = [2.5, 1, 0, 0] }
)";

constexpr std::array<std::string_view, 4> kToys{
    "kind = 'rigid'\nshape = { type = 'box', cells = [1, 1, 1, 1] }\n",
    "shape = { type = 'box', elements = 200 }\n",
    "kind = 'rigid'\nshape = { type = 'duoprism', sides = [3, 4], elements = 1 }\n",
    "kind = 'static'\nshape = { type = 'polytope', name = '5-cell', elements = 1 }\n"};

std::string text_of(const Document& document) {
    return document.set_up()->text.text();
}

State world_after(const Scene& scene, int steps) {
    Simulation simulation(scene);
    for (int step = 0; step < steps; ++step) simulation.step();
    return simulation.world.state;
}

/// Any edit that the window can make, on any body. Some cannot be made, and throw.
void edit_at_random(Transaction& edit, Random& random) {
    const auto among = [&](std::size_t count) {
        return static_cast<std::size_t>(random.uniform(0.0, static_cast<double>(count) - 1e-9));
    };
    const auto now = edit.built();
    const State& start = now->scene.start;
    const Vec4 place = 3.0 * random.direction() + 4.0 * Vec4::UnitY();
    if (start.bodies.size() < 2)
        return move_bodies(edit, {add_body(edit, kToys[among(4)])}, {.position = place});
    const Body& body = start.bodies[among(start.bodies.size())];
    const BodyId id = body.id;
    const Vec4 point = body.pieces.at(0).position(0);
    const auto join = [&] {
        Joint joint{.type = static_cast<JointType>(among(kJointNames.size())), .stiffness = 100.0};
        joint.ends[0].body = id;
        add_joint(edit, joint, {{{random.rotation(), point}, {Mat4::Identity(), place}}});
    };
    const auto cut = [&] {
        State world = world_after(now->scene, 2);
        execute(Cut{{.plane = Hyperplane::through(bounds_of(body).centre(), random.direction()),
                     .only_at = point}},
                world);
        restate(edit, {id}, world, kAnyDeformation);
    };
    const std::vector<std::function<void()>> edits{
        [&] { move_bodies(edit, {add_body(edit, kToys[among(4)])}, {.position = place}); },
        [&] { remove_bodies(edit, {id}); },
        [&] { make_room(edit, duplicate_bodies(edit, {id}, start), start, std::vector{place}); },
        [&] { rename_body(edit, id, among(2) == 0 ? "twin" : "a \"b\" # %s {}"); },
        [&] { place_body(edit, id, place, random.bivector()); },
        [&] { move_bodies(edit, {id}, Frame::about(point, random.rotation(), Vec4::UnitY())); },
        [&] {
            resize_body(edit, id,
                        growth_along(now->built(id).spec.shape, static_cast<int>(among(4)), 1.3));
        },
        [&] { set_down(edit, {id}, start); },
        [&] { set_material(edit, id, 0, {.density = random.uniform(500.0, 900.0)}); },
        [&] { set_material(edit, id, 0, presets()[among(presets().size())].material); },
        [&] {
            set_look(edit, id,
                     {Pattern::kMarble, {1.0F, 0.0F, 0.0F}, {}, Finish::kStone, among(2) == 0});
        },
        [&] { add_pin(edit, id, {point, 0.1}); },
        [&] { remove_pins(edit, id, {point, 0.6}); },
        join,
        cut,
        [&] { restate(edit, {id}, world_after(now->scene, 3), kAnyDeformation); },
        [&] { set_settings(edit, {.damping = random.uniform(0.0, 3.0)}); },
        [&] { add_bookmark(edit, {"here", {.rotation = random.rotation()}}); }};
    edits[among(edits.size())]();
}

class RandomEdits : public testing::TestWithParam<unsigned> {};

TEST_P(RandomEdits, AllUndoneGiveTheFirstDocumentAndAllRedoneTheLast) {
    Random random(GetParam());
    Document document(kHandWritten, "typed.toml");
    std::vector<std::pair<std::string, std::uint64_t>> versions;
    const auto version = [&] {
        return std::pair(text_of(document), document.scene().start.hash());
    };
    versions.push_back(version());
    for (int i = 0; i < 50; ++i) {
        const std::string error = error_of([&] {
            if (document.edit([&](Transaction& edit) { edit_at_random(edit, random); }))
                versions.push_back(version());
        });
        ASSERT_THAT(error, Not(HasSubstr("TOML"))) << text_of(document);
        ASSERT_EQ(version(), versions.back()) << "an edit that fails changes nothing";
    }
    ASSERT_GT(versions.size(), 30);

    for (std::size_t i = versions.size() - 1; i-- > 0;) {
        document.undo();
        ASSERT_EQ(version(), versions[i]);
    }
    EXPECT_FALSE(document.is_modified());
    for (std::size_t i = 1; i < versions.size(); ++i) {
        document.redo();
        ASSERT_EQ(version(), versions[i]);
    }

    const Scratch scratch;
    document.save_as(scratch / "a.toml");
    EXPECT_EQ(world_after(load_scene(scratch / "a.toml"), 10).hash(),
              world_after(document.scene(), 10).hash());
    for (const char* kept : {"# A scene that", "# a little", "# the first", "# The second",
                             "# along x", "# coarse", "# a tug", "step = 5"})
        EXPECT_THAT(read_file(scratch / "a.toml"), HasSubstr(kept));
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomEdits, testing::Range(1U, 9U));

TEST(Document, EveryWayOfWritingBodiesCanBeEditedAndAddedTo) {
    for (const char* text :
         {"[body]\nshape = { type = 'box', cells = [1, 1, 1, 1] } # c",
          "body = [ # c\n{ shape = { type = 'box', cells = [1, 1, 1, 1] } }]",
          "body.shape.type = 'box' # c\nbody.shape.cells = [1, 1, 1, 1]",
          "body.kind = 'soft'\n[body.shape] # c\ntype = 'box'\ncells = [1, 1, 1, 1]",
          "[body.shape] # c\ntype = 'box'\ncells = [1, 1, 1, 1]\n[body]\nkind = 'soft'"}) {
        Document document(text, "a.toml");
        document.edit([](Transaction& edit) {
            move_bodies(edit, {0}, {.position = {1, 2, 3, 4}});
            add_body(edit, kToys[0]);
        });
        const Scene saved = parse_scene(text_of(document), "a.toml");
        ASSERT_EQ(saved.start.bodies.size(), 2) << text;
        EXPECT_LT((measure(saved.start.bodies[0]).centre - Vec4(1, 2, 3, 4)).norm(), 1e-12) << text;
        EXPECT_THAT(text_of(document), HasSubstr("# c"));
    }
}

TEST(Document, AnEmptyOneIsSavedAndRuns) {
    const Scratch scratch;
    Document::blank().save_as(scratch / "a.toml");
    EXPECT_EQ(scratch.choron("run a.toml --steps 2 --json").json()["bodies"].size(), 0);
    EXPECT_THAT(scratch.choron("convert a.toml a.chmesh").err, HasSubstr("has no body"));
    EXPECT_TRUE(Document::open(scratch / "a.toml").scene().start.bodies.empty());
}

TEST(Document, RemovingABodyLeavesTheOthersTheirNamesColoursAndJoints) {
    Document document(std::string(kHandWritten) + "[[body]]\n" + std::string(kToys[0]) +
                          "[[joint]]\ntype = 'ball'\nbodies = [2]\nat = [0, 0, 0, 0]",
                      "a.toml");
    document.edit([](Transaction& edit) { remove_bodies(edit, {0}); });
    const State saved = parse_scene(text_of(document), "a.toml").start;
    EXPECT_EQ(saved.bodies.at(1).name, "body 3");
    EXPECT_NEAR(saved.bodies.at(1).look.colour[1], default_look(2).colour[1], 0.5 / 255.0);
    ASSERT_EQ(saved.joints.size(), 1);
    EXPECT_EQ(saved.joints[0].ends[0].body, 1);
}

TEST(Document, CaptionsAndGoalsFollowARenamedBodyAndGoWithARemovedOne) {
    constexpr std::string_view kInBraces = R"(lesson = { title = 'a', task = [
  { text = 'one', until = { lost = 'Box', found = 'other' } },
  { text = 'two', until = { found = 'other' } },
  { text = 'three', until = { reached = { body = 'box', min = [0, 0, 0, 0], max = [1, 1, 1, 1] } } },
] }
[[shot]]
to = 1
speed = 0.5
caption = ['plain', { text = 'label', body = 'box' }]
)";
    constexpr std::string_view kUnderHeaders = R"([lesson]
title = 'a'
[[lesson.task]]
text = 'one'
until.lost = 'Box'
until.found = 'other'
[[lesson.task]]
text = 'two'
until.found = 'other'
[[lesson.task]]
text = 'three'
[lesson.task.until]
reached = { body = 'box', min = [0, 0, 0, 0], max = [1, 1, 1, 1] }
[[shot]]
to = 1
speed = 0.5
[[shot.caption]]
text = 'plain'
[[shot.caption]]
text = 'label'
body = 'box'
)";
    for (const std::string_view text : {kInBraces, kUnderHeaders}) {
        Document document(fmt::format("{0}[[body]]\nname = 'box'\n{1}[[body]]\nname = 'other'\n{1}",
                                      text, kToys[0]),
                          "a.toml");
        const auto tasks = [&] { return document.scene().lesson.value_or(Lesson()).tasks; };
        const auto captions = [&] { return document.scene().film.shots.at(0).captions; };
        document.edit([](Transaction& edit) { rename_body(edit, 0, "crate"); });
        EXPECT_EQ(tasks().at(0).until.lost, "crate");
        EXPECT_EQ(tasks().at(0).until.found, "other");
        EXPECT_EQ(tasks().at(2).until.reached.value_or(Goal::Delivery()).body, "crate");
        EXPECT_EQ(captions(), (std::vector<Caption>{{"plain"}, {"label", "crate"}}));

        document.edit([](Transaction& edit) { remove_bodies(edit, {0}); });
        ASSERT_EQ(tasks().size(), 1);
        EXPECT_EQ(tasks().at(0).text, "two");
        EXPECT_EQ(captions(), std::vector{Caption{"plain"}});
        EXPECT_THAT(text_of(document), HasSubstr("speed = 0.5"));
    }
}

TEST(Document, OnlyABodyThatIsCutGoesIntoAChbodyFile) {
    const Scratch scratch;
    Document document(kHandWritten, "a.toml");
    State world = world_after(document.scene(), 4);
    document.edit([&](Transaction& edit) { restate(edit, {0}, world, kAnyDeformation); });
    document.save_as(scratch / "a.toml");
    EXPECT_THAT(scratch.files(), ElementsAre("a.toml"));

    world = document.scene().start;
    execute(cut_along({1, 0, 0, 0}, 2.2), world);
    document.edit([&](Transaction& edit) { restate(edit, {1}, world, kAnyDeformation); });
    for (int time = 0; time < 2; ++time) document.save_as(scratch / "a.toml");
    EXPECT_THAT(scratch.files(), ElementsAre("a.chbody", "a.toml"));
    const Document again = Document::open(scratch / "a.toml");
    EXPECT_FALSE(again.set_up()->built(0).spec.shape.saved);
    EXPECT_EQ(again.scene().start.hash(), world.hash());
    EXPECT_EQ(again.scene().start.joints.size(), 1);
}

TEST(Document, AModelJoinsTheSceneItsOptionsChangeOnlyItselfAndItsPathFollowsASave) {
    const Scratch scratch;
    std::filesystem::create_directories(scratch / "far/away");
    const std::string model = scratch.write("ell.obj", obj_of(surface_of(ell_model())));
    Document document = Document::open(scratch.write("a.toml", kHandWritten));
    const State before = document.scene().start;
    ImportOptions options{.elements = 500, .size = 1.6};
    document.edit([&](Transaction& edit) { add_model(edit, model, options); });
    const Box upright = bounds_of(document.set_up()->body(2));
    options.has_z_up = true;
    document.edit([&](Transaction& edit) { set_import_options(edit, 2, options); });

    State others = document.scene().start;
    const Box lying = bounds_of(others.bodies.at(2));
    EXPECT_NEAR(lying.size().z(), upright.size().y(), 1e-9);
    EXPECT_NEAR(lying.min.y(), upright.min.y(), 1e-5);
    others.bodies.pop_back();
    EXPECT_EQ(others.hash(), before.hash());

    document.save_as(scratch / "a.toml");
    EXPECT_THAT(read_file(scratch / "a.toml"), HasSubstr(R"(path = "ell.obj")"));
    Document::open(scratch / "a.toml").save_as(scratch / "far/away/b.toml");
    EXPECT_EQ(load_scene(scratch / "far/away/b.toml").start.hash(), document.scene().start.hash());
}

TEST(Document, ASaveThatCouldNotNameAModelIsRefused) {
    const Scratch scratch;
    std::filesystem::create_directory(scratch / "caf\xE9");
    std::filesystem::copy_file(fixture("16-cell.off"), scratch / "caf\xE9/a.off");
    Document document = Document::open(
        scratch.write("caf\xE9/a.toml", "[[body]]\nshape = { type = 'file', path = 'a.off' }"));
    EXPECT_THAT(error_of([&] { document.save_as(scratch / "b.toml"); }), HasSubstr("not UTF-8"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "b.toml"));
    document.save_as(scratch / "caf\xE9/b.toml");
    EXPECT_THAT(read_file(scratch / "caf\xE9/b.toml"), HasSubstr("path = 'a.off'"));
}

TEST(Document, ARunningWorldTakesAnEditInAndGoesOn) {
    Document document(kHandWritten, "a.toml");
    State world = world_after(document.scene(), 20);
    const Points hanging = world.bodies[1].pieces[0].x();
    const auto before = document.set_up();
    document.edit([](Transaction& edit) {
        remove_bodies(edit, {0});
        add_body(edit, kToys[0]);
        set_material(edit, 1, 0, {.young = 777.0});
    });
    const State& start = document.scene().start;
    for (const Command& command :
         amendments(before->scene.start, start, rearranged_bodies(*before, *document.set_up()),
                    start, true))
        execute(command, world);
    ASSERT_EQ(world.bodies.size(), 2);
    EXPECT_EQ(world.bodies[0].pieces[0].x(), hanging);
    EXPECT_EQ(world.bodies[0].materials[0].young, 777.0);
    EXPECT_EQ(world.bodies[1].id, 2);
    EXPECT_TRUE(world.joints.empty());
}

TEST(Autosave, ALivingProgramsCopyIsLeftAloneAndADeadOnesComesBack) {
    const Scratch scratch;
    Document document = Document::open(scratch.write("a.toml", kHandWritten));
    {
        Autosave autosave(scratch / "autosave");
        document.edit([](Transaction& edit) { rename_body(edit, 0, "mine"); });
        autosave.follow(document);
        EXPECT_FALSE(Autosave::left_behind(scratch / "autosave"));
    }
    Autosave left = Autosave::left_behind(scratch / "autosave").value_or(Autosave(""));
    const Document recovered = left.recover();
    left.discard();
    EXPECT_EQ(text_of(recovered), text_of(document));
    EXPECT_EQ(recovered.file(), scratch / "a.toml");
    EXPECT_TRUE(recovered.is_modified());
    EXPECT_FALSE(Autosave::left_behind(scratch / "autosave"));
}

TEST(Lesson, AMistakeIsNamedAtItsLine) {
    const auto error = [](std::string_view task) {
        return error_of([&] {
            parse_scene(fmt::format("[lesson]\ntitle = 'a'\n[[lesson.task]]\ntext = "
                                    "'b'\n{}\n[[body]]\nname = 'box'\n{}",
                                    task, kToys[0]),
                        "a.toml");
        });
    };
    EXPECT_EQ(error("until.lost = 'Box'"), "no error");
    EXPECT_THAT(error("until.lost = 'fox'"),
                AllOf(StartsWith("a.toml:5: "), HasSubstr("did you mean \"box\"")));
    EXPECT_THAT(error("until.sild = 1"), AllOf(StartsWith("a.toml:5: "), HasSubstr("slid")));
}

}  // namespace
}  // namespace choron::test
