#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "app/tools/tool_table.h"

namespace choron {

/// What a key can do. After these comes the choice of each tool.
enum class Action : std::uint8_t {
    kNew,
    kOpen,
    kSave,
    kAddModel,
    kQuit,
    kUndo,
    kRedo,
    kSlideDown,
    kSlideUp,
    kTurnXwBack,
    kTurnXw,
    kTurnYwBack,
    kTurnYw,
    kTurnZwBack,
    kTurnZw,
    kHome,
    kBookmark,
    kNextViewMode,
    kNextBody,
    kSelectAll,
    kFind,
    kFollow,
    kDuplicate,
    kDelete,
    kHide,
    kSetDown,
    kPause,
    kRestart,
    kStartHere,
    kSlowMotion,
    kStepBack,
    kStepOn,
    kRecord,
    kScreenshot,
    kTrimStart,
    kTrimEnd,
    kKeyframe,
    kGoLive,
    kResume,
    kGallery,
    kPanels,
    kOnlyPicture,
    kHelp,
};

inline constexpr std::size_t kFirstToolAction = static_cast<std::size_t>(Action::kHelp) + 1;
inline constexpr std::size_t kActionCount = kFirstToolAction + kToolWords.size();

inline Action choice_of_tool(std::size_t tool) {
    return static_cast<Action>(kFirstToolAction + tool);
}

inline std::optional<std::size_t> tool_of(Action action) {
    const auto index = static_cast<std::size_t>(action);
    return index < kFirstToolAction ? std::nullopt : std::optional(index - kFirstToolAction);
}

inline bool is_turn(Action action) {
    return Action::kTurnXwBack <= action && action <= Action::kTurnZw;
}

const ActionWords& words_for(Action action);

/// A key, with or without Ctrl. Shift is left out, since it varies what an action does.
struct Chord {
    /// From such text as "Ctrl+Z" or "page up". It is empty if no such key can be bound.
    static std::optional<Chord> parse(std::string_view text);

    /// It is empty if the key cannot be bound, as Escape cannot.
    std::string name() const;

    int key;  ///< as `KeyDown` numbers them
    bool control = false;

    bool operator==(const Chord&) const = default;
};

/// Gives each action a key of its own.
class Keymap {
public:
    Keymap();

    Chord chord_of(Action action) const { return chords_[static_cast<std::size_t>(action)]; }
    std::string operator[](Action action) const { return chord_of(action).name(); }

    std::optional<Action> action_of(Chord chord) const;

    /// An action that had this key gets the other's old one.
    void bind(Action action, Chord chord);

    /// Puts the keys' names in place of their actions': "Press {find}" becomes "Press F". All else
    /// stays as it is.
    std::string fill_in(std::string_view text) const;

    bool operator==(const Keymap&) const = default;

private:
    std::array<Chord, kActionCount> chords_{};
};

}  // namespace choron
