#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace choron {

/// What a key can do.
enum class Action : std::uint8_t {
    kGrab,
    kKnife,
    kScalpel,
    kGuillotine,
    kEraser,
    kPin,
    kPoke,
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
    kNextSight,
    kNextBody,
    kFind,
    kFollow,
    kDuplicate,
    kDelete,
    kPause,
    kRestart,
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
    kHelp,
};

inline constexpr std::size_t kActionCount = static_cast<std::size_t>(Action::kHelp) + 1;

struct ActionWords {
    std::string_view name;  ///< in the settings file
    std::string_view label;
    std::string_view usual_key;
};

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

    /// Puts the keys' names in place of their actions': "Press {find}" becomes "Press F".
    std::string fill_in(std::string_view text) const;

    bool operator==(const Keymap&) const = default;

private:
    std::array<Chord, kActionCount> chords_{};
};

}  // namespace choron
