#include "app/keymap.h"

#include <GLFW/glfw3.h>
#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace choron {
namespace {

/// In the order of `Action`.
constexpr std::array<ActionWords, kActionCount> kActionWords{{
    {"grab", "Grab", "1"},
    {"knife", "Knife", "2"},
    {"scalpel", "Scalpel", "3"},
    {"guillotine", "Guillotine", "4"},
    {"eraser", "Eraser", "5"},
    {"pin", "Pin", "6"},
    {"poke", "Poke", "7"},
    {"undo", "Undo", "Ctrl+Z"},
    {"redo", "Redo", "Ctrl+Y"},
    {"slide_down", "Slide the slice down", "Q"},
    {"slide_up", "Slide the slice up", "E"},
    {"turn_xw_back", "Turn back in XW", "A"},
    {"turn_xw", "Turn in XW", "D"},
    {"turn_yw_back", "Turn back in YW", "S"},
    {"turn_yw", "Turn in YW", "W"},
    {"turn_zw_back", "Turn back in ZW", "Z"},
    {"turn_zw", "Turn in ZW", "X"},
    {"home", "Go home", "V"},
    {"bookmark", "Bookmark the view", "B"},
    {"next_view", "Next kind of view", "T"},
    {"next_body", "Select the next body", "N"},
    {"find", "Find the body", "F"},
    {"follow", "Follow the body", "G"},
    {"duplicate", "Duplicate the body", "Ctrl+D"},
    {"delete", "Delete the body or handle", "Delete"},
    {"pause", "Pause and play", "Space"},
    {"restart", "Start again", "R"},
    {"step_back", "Step back", "Left"},
    {"step_on", "Step on", "Right"},
    {"record", "Record", "C"},
    {"screenshot", "Save a screenshot", "P"},
    {"trim_start", "Replay: start here", "I"},
    {"trim_end", "Replay: end here", "O"},
    {"keyframe", "Replay: keyframe", "K"},
    {"go_live", "Replay: back to live", "L"},
    {"resume", "Replay: resume here", "Enter"},
    {"scenes", "Scenes", "Ctrl+O"},
    {"panels", "Show the panels", "H"},
    {"help", "Help", "F1"},
}};

constexpr std::array<std::pair<int, std::string_view>, 13> kNamedKeys{{
    {GLFW_KEY_SPACE, "Space"},
    {GLFW_KEY_ENTER, "Enter"},
    {GLFW_KEY_BACKSPACE, "Backspace"},
    {GLFW_KEY_INSERT, "Insert"},
    {GLFW_KEY_DELETE, "Delete"},
    {GLFW_KEY_LEFT, "Left"},
    {GLFW_KEY_RIGHT, "Right"},
    {GLFW_KEY_UP, "Up"},
    {GLFW_KEY_DOWN, "Down"},
    {GLFW_KEY_PAGE_UP, "Page Up"},
    {GLFW_KEY_PAGE_DOWN, "Page Down"},
    {GLFW_KEY_HOME, "Home"},
    {GLFW_KEY_END, "End"},
}};

std::string key_name(int key) {
    if (key > ' ' && key <= '~' && (key < 'a' || key > 'z')) return {static_cast<char>(key)};
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25) return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
    for (const auto& [named, name] : kNamedKeys) {
        if (named == key) return std::string(name);
    }
    return "";
}

std::string squeezed(std::string_view text) {
    std::string letters = lowercase(text);
    std::erase(letters, ' ');
    return letters;
}

}  // namespace

const ActionWords& words_for(Action action) {
    return kActionWords[static_cast<std::size_t>(action)];
}

std::optional<Chord> Chord::parse(std::string_view text) {
    const std::string wanted = squeezed(text);
    for (int key = ' '; key <= GLFW_KEY_LAST && !wanted.empty(); ++key) {
        for (const Chord chord : {Chord{key, false}, Chord{key, true}}) {
            if (squeezed(chord.name()) == wanted) return chord;
        }
    }
    return std::nullopt;
}

std::string Chord::name() const {
    const std::string own = key_name(key);
    return control && !own.empty() ? "Ctrl+" + own : own;
}

Keymap::Keymap() {
    std::ranges::transform(kActionWords, chords_.begin(), [](const ActionWords& words) {
        return Chord::parse(words.usual_key).value_or(Chord());
    });
}

std::optional<Action> Keymap::action_of(Chord chord) const {
    const auto index =
        static_cast<std::size_t>(std::ranges::find(chords_, chord) - chords_.begin());
    return index < kActionCount ? std::optional(static_cast<Action>(index)) : std::nullopt;
}

void Keymap::bind(Action action, Chord chord) {
    std::ranges::replace(chords_, chord, chord_of(action));
    chords_[static_cast<std::size_t>(action)] = chord;
}

std::string Keymap::fill_in(std::string_view text) const {
    fmt::dynamic_format_arg_store<fmt::format_context> names;
    for (std::size_t i = 0; i < kActionCount; ++i)
        names.push_back(fmt::arg(std::string(kActionWords[i].name).c_str(), chords_[i].name()));
    return fmt::vformat(text, names);
}

}  // namespace choron
