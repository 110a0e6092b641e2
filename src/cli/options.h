#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"

// Kinds of option that several commands have.

namespace choron::cli {

/// Exactly N finite numbers with a separator between them, or a usage error that shows `form`.
template <class Number, std::size_t N>
std::array<Number, N> parse_numbers(const std::string& option, const std::string& text,
                                    char separator, std::string_view form) {
    const std::vector<std::string> words = CLI::detail::split(lowercase(text), separator);
    std::array<Number, N> numbers{};
    for (std::size_t i = 0; i < N; ++i) {
        if (words.size() != N ||
            !CLI::detail::lexical_cast(CLI::detail::trim_copy(words[i]), numbers[i]) ||
            !std::isfinite(numbers[i])) {
            throw CLI::ValidationError(option,
                                       fmt::format("expected {}, not {}", form, quoted_word(text)));
        }
    }
    return numbers;
}

inline CLI::Validator has_ending(const std::vector<std::string_view>& endings) {
    return {[endings](const std::string& path) {
                if (find_name(ending_of(path), endings)) return std::string();
                return fmt::format("the name must end in {}", fmt::join(endings, " or "));
            },
            ""};
}

/// An option that takes one finite number from `least` to `most`.
template <class Target>
CLI::Option* add_number(CLI::App& command, const std::string& option, Target& target, double least,
                        double most, const std::string& help) {
    const auto set = [=, &target](const std::string& text) {
        const double number = parse_numbers<double, 1>(option, text, ',', "a number")[0];
        if (number < least || number > most)
            throw CLI::ValidationError(option, fmt::format("must be from {} to {}", least, most));
        target = number;
    };
    return command.add_option_function<std::string>(option, set, help);
}

/// --NAME and --no-NAME. With neither, the target stays empty.
inline void add_switch(CLI::App& command, const std::string& name, std::optional<bool>& target,
                       const std::string& help) {
    command.add_flag_callback("--" + name, [&target] { target = true; }, help);
    command.add_flag_callback("--no-" + name, [&target] { target = false; }, "Hides them");
}

/// An option that takes one of the names of an enumeration, in any case.
template <class Enum>
void add_choice(CLI::App& command, const std::string& option, std::optional<Enum>& target,
                Names names, const std::string& help) {
    const auto set = [=, &target](const std::string& text) {
        const auto index = find_name(text, names);
        if (!index) throw CLI::ValidationError(option, unknown_name("name", text, names));
        target = static_cast<Enum>(*index);
    };
    command.add_option_function<std::string>(option, set, help)
        ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

inline void add_display_options(CLI::App& command, DisplayArguments& options) {
    CLI::App& group = *command.add_option_group("Views");
    add_choice(group, "--view", options.mode, kViewModeNames,
               "What to draw (default: the scene's)");
    add_choice(group, "--projection", options.projection, kProjectionNames,
               "How a projection shows w");
    group.add_option("--slices", options.slices, "In a strip (default: 5)")
        ->check(CLI::Range(1, Display::kMostSlices).description(""));
    add_number(group, "--spacing", options.spacing, 1e-6, 1e6, "Between a strip's slices")
        ->type_name("METRES");
    add_choice(group, "--colour-by", options.colour_by, kQuantityNames, "In a cutaway");
    add_number(group, "--opening", options.opening, 0.0, 1.0,
               "How much of each piece a cutaway takes off (default: 0.5)")
        ->type_name("PART");
    add_choice(group, "--backdrop", options.backdrop, kBackdropNames, "What is behind the bodies");
    add_choice(group, "--stereo", options.stereo, kStereoNames, "Draws for two eyes");
    group.add_flag("--contacts,!--no-contacts", options.contacts,
                   "Marks contact points and normals, and greys sleeping pieces");
    const auto set_overlays = [&options](const std::string& text) {
        Overlays& overlays = options.overlays.emplace();
        for (const std::string& word : CLI::detail::split(text, ',')) {
            const std::string name = CLI::detail::trim_copy(word);
            if (const auto index = find_name(name, kOverlayNames)) {
                overlays.set(static_cast<Overlay>(*index), true);
            } else if (lowercase(name) != "none") {
                throw CLI::ValidationError("--overlay",
                                           unknown_name("overlay", name, kOverlayNames));
            }
        }
    };
    group
        .add_option_function<std::string>(
            "--overlay", set_overlays,
            fmt::format("Any of {}; or none", fmt::join(kOverlayNames, ", ")))
        ->type_name("NAME,...");
}

inline void add_import_options(CLI::App& command, ImportOptions& options) {
    CLI::App& group = *command.add_option_group("For a mesh file");
    Lift& lift = options.lift;
    group.add_option("--elements", options.elements, "About how many to simulate it with")
        ->check(CLI::Range(1, kMaxElements).description(""));
    add_number(group, "--scale", options.scale, 1e-6, 1e6, "Multiplies its size")
        ->type_name("FACTOR");
    group.add_flag("--z-up", options.has_z_up, "Turns its z axis upwards");
    group.add_flag("--merge", options.merges, "Merges overlapping parts without a notice");
    group.add_option("--layers", lift.layers, "Of a 3D model along w, or round its ring")
        ->check(CLI::Range(1, kMaxElements).description(""));

    const std::array extrusion{add_number(group, "--extrude", lift.depth, 1e-6, 1e6,
                                          "Extrudes a 3D model this far along w (default: to suit)")
                                   ->type_name("DEPTH"),
                               add_number(group, "--taper", lift.taper, 0.01, 100.0,
                                          "Its size at the far end, over that at the near one")
                                   ->type_name("RATIO"),
                               add_number(group, "--twist", lift.twist, -3600.0, 3600.0,
                                          "Turns it about y from end to end")
                                   ->type_name("DEGREES")};
    CLI::Option* inflate = add_number(group, "--inflate", lift.fullness, 0.01, 100.0,
                                      "Rounds it in w: 1 makes a ball a 4D ball")
                               ->type_name("FULLNESS");
    CLI::Option* revolve = add_number(group, "--revolve", lift.radius, 0.0, 1e6,
                                      "Revolves it about a plane this far from its middle")
                               ->type_name("RADIUS");
    inflate->each([&lift](const std::string&) { lift.kind = Lift::Kind::kInflate; })
        ->excludes(revolve);
    revolve->each([&lift](const std::string&) { lift.kind = Lift::Kind::kRevolve; });
    for (CLI::Option* option : extrusion) option->excludes(inflate, revolve);
}

}  // namespace choron::cli
