#include "app/preferences.h"

#include "app/panels/gallery.h"
#include "base/files.h"
#include "support/program.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

TEST(Preferences, TheVersion1FixtureOpensWholeAndIsWrittenTheSame) {
    const Preferences read =
        parse_preferences(read_file(project_file("tests/fixtures/settings-version-1.toml")), "a");
    EXPECT_TRUE(read.has_seen_tour && !read.shows_panels);
    EXPECT_EQ(read.picture, PictureQuality::kFine);
    EXPECT_EQ(read.text_size, 1.25);
    EXPECT_EQ(read.window, (Extent{1600, 900}));
    EXPECT_EQ(read.keys.fill_in("{knife} {slide_down} {slide_up} {undo}"),
              "Ctrl+K Page Down Q Ctrl+Z");
    EXPECT_EQ(parse_preferences(format_preferences(read), "a"), read);
}

TEST(Preferences, TheVersion2FixtureOpensWholeAndVersion1GivesTheGallerysKeyToOpen) {
    const Preferences read =
        parse_preferences(read_file(project_file("tests/fixtures/settings-version-2.toml")), "a");
    EXPECT_THAT(read.recent, ElementsAre("/scenes/ramp.toml", "/scenes/it's \"b\".chrec"));
    EXPECT_EQ(read.keys.fill_in("{scenes} {open} {join}"), "Ctrl+O Ctrl+G J");
    EXPECT_EQ(parse_preferences(format_preferences(read), "a"), read);
    EXPECT_EQ(parse_preferences("version = 1\nkeys.scenes = 'Ctrl+O'", "a").keys, Keymap());
}

TEST(Preferences, ARecentFileWhosePathIsNotUtf8IsLeftOut) {
    Preferences preferences;
    preferences.recent = {"/a/\xE9", "/a/é"};
    EXPECT_THAT(parse_preferences(format_preferences(preferences), "a").recent,
                ElementsAre("/a/é"));
}

TEST(Preferences, BracesThatNameNoActionStayText) {
    EXPECT_EQ(Keymap().fill_in("{} {0} {find:>99} {{find}} %s {"), "{} {0} {find:>99} {F} %s {");
}

TEST(Preferences, AFileAsItIsTypedReadsAsACleanOne) {
    EXPECT_EQ(parse_preferences(
                  "\xEF\xBB\xBFpicture = 'Fine'\r\n\r\n[keys]\r\nundo = 'ctrl + u'\r\n", "a"),
              parse_preferences("picture = 'fine'\nkeys.undo = 'Ctrl+U'", "a"));
}

TEST(Preferences, EveryKeyThatCanBeBoundSurvivesTheFileAndNoTwoActionsShareOne) {
    Preferences preferences;
    for (int key = -1; key < 400; ++key) {
        const Chord chord{key, key % 3 == 0};
        if (chord.name().empty()) continue;
        preferences.keys.bind(static_cast<Action>(key % kActionCount), chord);
        ASSERT_EQ(parse_preferences(format_preferences(preferences), "a"), preferences) << key;
    }
    for (std::size_t i = 0; i < kActionCount; ++i) {
        const auto action = static_cast<Action>(i);
        EXPECT_EQ(preferences.keys.action_of(preferences.keys.chord_of(action)), action);
        EXPECT_EQ(Keymap()[action], words_for(action).usual_key);
    }
}

TEST(Preferences, ADamagedFileIsReportedAndSetAsideAndNoneIsLost) {
    const Scratch scratch;
    int number = 0;
    for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
             {"seen_tour = true\ntext_size = ", "settings.toml:2: "},
             {std::string("\0\xFF\x01", 3), "settings.toml:1: "},
             {"text_size = 400", "text_size"},
             {"version = 'one'", "version"},
             {"keys.knife = 'Escape'", "must be a key"},
             {"keys = { knife = 'J', pin = 'j' }", "same key as knife"}}) {
        PreferencesFile file(scratch.write("settings.toml", text));
        const std::string aside = fmt::format("settings-damaged-{}.toml", ++number);
        EXPECT_THAT(file.problem, AllOf(HasSubstr(cause), HasSubstr(aside)));
        EXPECT_EQ(file.values, Preferences());
        EXPECT_EQ(read_file(scratch / aside), text);
        file.values.has_seen_tour = true;
        file.save();
        EXPECT_TRUE(PreferencesFile(scratch / "settings.toml").values.has_seen_tour);
    }
}

TEST(Preferences, ALaterReleasesFileIsLeftAloneAndAFailedWriteIsToldOnce) {
    const Scratch scratch;
    PreferencesFile later(scratch.write("settings.toml", "version = 3\nnew = 1"));
    EXPECT_THAT(later.problem, HasSubstr("later Choron"));
    later.values.text_size = 2.0;
    later.save();
    EXPECT_EQ(read_file(scratch / "settings.toml"), "version = 3\nnew = 1");

    PreferencesFile blocked(scratch / "settings.toml/choron/settings.toml");
    blocked.values.text_size = 2.0;
    EXPECT_THAT(error_of([&] { blocked.save(); }), HasSubstr("choron/settings.toml"));
    blocked.values.text_size = 3.0;
    EXPECT_EQ(error_of([&] { blocked.save(); }), "no error");
}

TEST(Gallery, EveryBuiltInSceneIsInOneGroup) {
    std::vector<std::string_view> grouped;
    for (const GalleryGroup& group : gallery_groups())
        grouped.insert(grouped.end(), group.scenes.begin(), group.scenes.end());
    EXPECT_THAT(grouped, testing::UnorderedElementsAreArray(built_in_scene_names()));
}

TEST(Gallery, EveryBuiltInSceneHasAPictureAndSomethingToTry) {
    for (const std::string_view name : built_in_scene_names()) {
        EXPECT_TRUE(
            std::filesystem::exists(project_file(fmt::format("assets/thumbnails/{}.jpg", name))))
            << name;
        EXPECT_NE(built_in_scene_outline(name).suggestion, "") << name;
    }
}

}  // namespace
}  // namespace choron::test
