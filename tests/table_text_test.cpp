#include "document/table_text.h"

#include "document/scene_text.h"
#include "scene/reading/table.h"
#include "support/scenes.h"

namespace choron::test {
namespace {

std::string after(std::string text, const std::function<void(TableText&)>& edit) {
    TableText table(std::move(text));
    edit(table);
    Table::parse(table.text(), "a.toml");
    return table.text();
}

TEST(TableText, AValueIsFoundHoweverItIsSpelt) {
    for (const char* text :
         {"[[body]]\nshape = { radius = 2 }\n", "[[body]]\nshape . 'radius'=2#c\n",
          "[[body]]\n[ body.shape ]\n\"radius\" = 2\n",
          "[[body]]\nname = '''\n[x]\n#''''\na = \"\\\"#\"\nshape.radius = 2\n"}) {
        EXPECT_EQ(TableText(text).value("shape.radius"), "2") << text;
        EXPECT_EQ(TableText(text).value("shape"), "{ radius = 2 }") << text;
        EXPECT_EQ(TableText(text).value("radius"), std::nullopt) << text;
    }
}

TEST(TableText, SettingChangesOnlyTheValueAndFollowsTheStyleThatIsThere) {
    const auto set = [](TableText& table) { table.set("material.young", "5"); };
    EXPECT_EQ(after("[a]\nmaterial.young  =  1  # soft\n", set),
              "[a]\nmaterial.young  =  5  # soft\n");
    EXPECT_EQ(after("[a]\nmaterial.density = 1\n", set),
              "[a]\nmaterial.density = 1\nmaterial.young = 5\n");
    EXPECT_EQ(after("[a]\nmaterial = {density = 1}\n", set),
              "[a]\nmaterial = {density = 1, young = 5 }\n");
    EXPECT_EQ(after("[a]\nmaterial = {}\n", set), "[a]\nmaterial = { young = 5 }\n");
    EXPECT_EQ(after("[a]\nb = 1\n\n[a.pin]\n", set),
              "[a]\nb = 1\nmaterial = { young = 5 }\n\n[a.pin]\n");
    EXPECT_EQ(after("[a]\n[a.material]\n", set), "[a]\n[a.material]\nyoung = 5\n");
}

TEST(TableText, NoCommentGoesWithAValue) {
    const std::string text = "[a]\n# above\npath = [\n  1, # first\n  2,\n] # after\nb = 1\n";
    EXPECT_EQ(after(text, [](TableText& table) { table.set("path", "[]"); }),
              "[a]\n# above\n# first\npath = [] # after\nb = 1\n");
    EXPECT_EQ(after(text, [](TableText& table) { table.erase("path"); }),
              "[a]\n# above\n# first\n# after\nb = 1\n");
}

TEST(TableText, OneTableOfAListIsErased) {
    const auto erase = [](TableText& table) { table.erase("pin.0"); };
    EXPECT_EQ(after("[[a]]\n[[a.pin]] # one\nb = 1\n[[a.pin]]\nb = 2\n", erase),
              "[[a]]\n# one\n[[a.pin]]\nb = 2\n");
    EXPECT_EQ(after("[[a]]\npin = [{ b = 1 }, { b = 2 }]\n", erase), "[[a]]\npin = [{ b = 2 }]\n");
    EXPECT_EQ(after("[[a]]\npin = [{ b = 1 } # one\n, { b = 2 }]\n", erase),
              "[[a]]\n# one\npin = [{ b = 2 }]\n");
    EXPECT_EQ(after("[a]\np = { b = 1, c = 2 }\n", [](TableText& table) { table.erase("p.c"); }),
              "[a]\np = { b = 1 }\n");
}

TEST(SceneText, EveryBuiltInSceneComesBackByteForByteWithAnyLineEndsAndMark) {
    for (const std::string_view name : built_in_scene_names()) {
        const std::string text(built_in_scene_text(name));
        std::string windows = "\xEF\xBB\xBF";
        for (const char letter : text)
            windows += letter == '\n' ? std::string("\r\n") : std::string(1, letter);
        EXPECT_EQ(SceneText(text, "a.toml").text(), text) << name;
        EXPECT_EQ(SceneText(windows, "a.toml").text(), windows) << name;
    }
}

}  // namespace
}  // namespace choron::test
