#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/commands.h"

namespace choron::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;
constexpr int kLargestPicture = 8192;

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

CLI::Validator has_ending(const std::string& ending) {
    return {[ending](const std::string& path) {
                return lowercase(path).ends_with(ending) ? "" : "the name must end in " + ending;
            },
            ""};
}

/// The command line's grammar. Parsing leaves the chosen command in `action_`.
class Program {
public:
    Program() {
        app_.set_version_flag("--version", "choron " CHORON_VERSION);
        app_.require_subcommand(0, 1);
        app_.add_option("SCENE", scene_.scene, "Opens this in the window (default: jelly)");
        add_mesh_option(app_);
        app_.footer("SCENE is a scene file, a 4OFF mesh file, or the name of a built-in scene.");
        add_scenes();
        add_run();
        add_info();
        add_slice();
        add_render();
        add_bench();
    }

    int main(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? 0 : kWrongUsage;
        }
        with_threads(threads_, action_);
        if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
        return 0;
    }

private:
    CLI::App& add_command(const std::string& name, const std::string& help,
                          const std::function<void()>& action) {
        return *app_.add_subcommand(name, help)->callback([this, action] { action_ = action; });
    }

    void add_mesh_option(CLI::App& command) {
        command.add_option("--mesh", scene_.mesh, "A mesh file to replace the scene's first shape")
            ->type_name("FILE");
    }

    void add_scene_options(CLI::App& command, std::optional<int> default_steps) {
        command.add_option("SCENE", scene_.scene, "A scene file, mesh file or built-in scene")
            ->required();
        add_mesh_option(command);
        command.add_option("--threads", threads_, "Threads to use (default: one for each core)")
            ->check(CLI::Range(1, 256).description(""));
        if (!default_steps) return;
        command.preparse_callback(
            [this, steps = *default_steps](std::size_t) { scene_.steps = steps; });
        command
            .add_option("--steps", scene_.steps,
                        fmt::format("Steps to take (default: {})", *default_steps))
            ->check(CLI::Range(0, 1'000'000'000).description(""));
    }

    void add_json_flag(CLI::App& command) { command.add_flag("--json", json_, "Prints JSON"); }

    void add_scenes() {
        add_command("scenes", "Lists the built-in scenes, or prints one to edit", [this] {
            scenes(name_);
        }).add_option("NAME", name_, "The scene to print");
    }

    void add_run() {
        CLI::App& command = add_command("run", "Simulates a scene and prints its report",
                                        [this] { run(scene_, json_); });
        add_scene_options(command, 600);
        add_json_flag(command);
    }

    void add_info() {
        CLI::App& command = add_command("info", "Prints the report of a scene or mesh at step 0",
                                        [this] { info(scene_, json_); });
        add_scene_options(command, std::nullopt);
        add_json_flag(command);
    }

    void add_slice() {
        CLI::App& command = add_command("slice", "Measures or saves the cross-section n.x = D",
                                        [this] { slice(scene_, slice_, json_); });
        add_scene_options(command, 0);
        const auto set_normal = [this](const std::string& text) {
            const auto normal = parse_numbers<double, 4>("--normal", text, ',', "X,Y,Z,W");
            if (normal == std::array<double, 4>{})
                throw CLI::ValidationError("--normal", "must not be zero");
            slice_.normal = normal;
        };
        const auto set_offset = [this](const std::string& text) {
            slice_.offset = parse_numbers<double, 1>("--offset", text, ',', "a number")[0];
        };
        command
            .add_option_function<std::string>("--normal", set_normal,
                                              "n (default: the scene's view)")
            ->type_name("X,Y,Z,W");
        command.add_option_function<std::string>("--offset", set_offset, "D")->type_name("D");
        CLI::Option* gpu = command.add_flag("--gpu", slice_.gpu, "Uses the compute shader");
        command.add_flag("--cpu")->description("Uses the processor (the default)")->excludes(gpu);
        command.add_option("-o,--output", slice_.output, "Saves the slice")
            ->type_name("OUT.obj")
            ->check(has_ending(".obj"));
        add_json_flag(command);
    }

    void add_render() {
        CLI::App& command = add_command("render", "Draws a scene, with no need of a display",
                                        [this] { render(scene_, render_); });
        add_scene_options(command, 0);
        command.add_option("-o,--output", render_.output, "The picture to write")
            ->type_name("OUT.png")
            ->required()
            ->check(has_ending(".png"));
        const auto set_size = [this](const std::string& text) {
            const auto [width, height] =
                parse_numbers<int, 2>("--size", text, 'x', "WxH, such as 1280x720");
            if (std::min(width, height) < 1 || std::max(width, height) > kLargestPicture) {
                throw CLI::ValidationError(
                    "--size", fmt::format("each side must be from 1 to {}", kLargestPicture));
            }
            render_.width = width;
            render_.height = height;
        };
        command
            .add_option_function<std::string>("--size", set_size, "In pixels (default: 1280x720)")
            ->type_name("WxH");
        command.add_option("--view", name_, "What to draw")
            ->check(CLI::IsMember({"slice"}, CLI::ignore_case));
    }

    void add_bench() {
        CLI::App& command = add_command("bench", "Times the tuned paths against their baselines",
                                        [this] { bench(name_, json_); });
        command
            .add_option("GROUP", name_,
                        "Runs only this group; sheets is slow, and runs only if named")
            ->check(CLI::IsMember({"step", "cut", "slice", "sheets"}));
        add_json_flag(command);
    }

    CLI::App app_{"Choron, a real-time 4D physics sandbox", "choron"};
    std::function<void()> action_ = [this] { open_window(scene_); };
    SceneArguments scene_;
    SliceArguments slice_;
    RenderArguments render_;
    std::string name_;
    int threads_ = 0;
    bool json_ = false;
};

}  // namespace
}  // namespace choron::cli

int main(int argc, char** argv) {
    try {
        return choron::cli::Program().main(argc, argv);
    } catch (const std::exception& exception) {
        std::fputs((choron::describe(exception) + "\n").c_str(), stderr);
        return choron::cli::kFailed;
    }
}
