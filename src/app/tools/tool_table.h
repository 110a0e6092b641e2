#pragma once

#include <array>
#include <string_view>

/// Each tool's name, its label and its usual key. The file NAME_tool.cpp defines `make_NAME_tool`,
/// and the toolbar, the keys, the settings, the help and lessons all follow from this.
#define CHORON_TOOLS(TOOL)              \
    TOOL(grab, "Grab", "1")             \
    TOOL(knife, "Knife", "2")           \
    TOOL(scalpel, "Scalpel", "3")       \
    TOOL(guillotine, "Guillotine", "4") \
    TOOL(eraser, "Eraser", "5")         \
    TOOL(pin, "Pin", "6")               \
    TOOL(poke, "Poke", "7")             \
    TOOL(add, "Add", "8")               \
    TOOL(arrange, "Arrange", "9")       \
    TOOL(join, "Join", "0")

namespace choron {

struct ActionWords {
    std::string_view name;  ///< in the settings file
    std::string_view label;
    std::string_view usual_key;
};

#define CHORON_TOOL_WORDS(name, label, key) ActionWords{#name, label, key},
inline constexpr std::array kToolWords{CHORON_TOOLS(CHORON_TOOL_WORDS)};
#undef CHORON_TOOL_WORDS

}  // namespace choron
