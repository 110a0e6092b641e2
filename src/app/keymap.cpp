#include "app/keymap.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace choron {
namespace {

/// In the order of `Action`.
constexpr std::array<ActionWords, kFirstToolAction> kActionWords{{
    {"new", "New", "Ctrl+N"},
    {"open", "Open", "Ctrl+O"},
    {"save", "Save", "Ctrl+S"},
    {"add_model", "Add a model", "Ctrl+I"},
    {"quit", "Quit", "Ctrl+Q"},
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
    {"select_all", "Select all", "Ctrl+A"},
    {"find", "Find the body", "F"},
    {"follow", "Follow the body", "G"},
    {"duplicate", "Duplicate the body", "Ctrl+D"},
    {"delete", "Delete the body or handle", "Delete"},
    {"hide", "Hide or show the body", "Ctrl+H"},
    {"set_down", "Set the body down", "End"},
    {"pause", "Pause and play", "Space"},
    {"restart", "Start again", "R"},
    {"start_here", "Start from here", "Ctrl+K"},
    {"slow_motion", "Slow motion", "M"},
    {"step_back", "Step back", "Left"},
    {"step_on", "Step on", "Right"},
    {"record", "Record", "C"},
    {"screenshot", "Save a screenshot", "P"},
    {"trim_start", "Replay: start here", "I"},
    {"trim_end", "Replay: end here", "O"},
    {"keyframe", "Replay: keyframe", "K"},
    {"go_live", "Replay: back to live", "L"},
    {"resume", "Replay: resume here", "Enter"},
    {"scenes", "Scenes", "Ctrl+G"},
    {"panels", "Show the panels", "H"},
    {"only_picture", "Only the picture", "F11"},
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
    const std::optional<std::size_t> tool = tool_of(action);
    return tool ? kToolWords[*tool] : kActionWords[static_cast<std::size_t>(action)];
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
    for (std::size_t i = 0; i < kActionCount; ++i)
        chords_[i] = Chord::parse(words_for(static_cast<Action>(i)).usual_key).value_or(Chord());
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
    std::string filled(text);
    for (std::size_t i = 0; i < kActionCount; ++i) {
        const std::string mark = fmt::format("{{{}}}", words_for(static_cast<Action>(i)).name);
        for (std::size_t at = 0; (at = filled.find(mark, at)) != std::string::npos; ++at)
            filled.replace(at, mark.size(), chords_[i].name());
    }
    return filled;
}

}  // namespace choron
