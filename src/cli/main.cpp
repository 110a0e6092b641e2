#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <functional>

#include "base/error.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/progress.h"
#include "editing/modes.h"
#include "formats/mesh_file.h"
#include "formats/triangle_files.h"
#include "materials/material.h"
#include "output/film.h"

namespace choron::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kWrongUsage = 2;
constexpr int kMostSteps = 1'000'000'000;

/// The command line's grammar. Parsing leaves the chosen command in `action_`.
class Program {
public:
    Program() {
        app_.set_version_flag("--version", "choron " CHORON_VERSION);
        app_.require_subcommand(0, 1);
        app_.add_option("SCENE", scene_.scene, "Opens this in the window (default: jelly)");
        add_mesh_option(app_);
        app_.footer(
            "SCENE is a scene file, a mesh file, the name of a built-in scene, or a "
            "recording (.chrec).");
        add_scenes();
        add_run();
        add_info();
        add_slice();
        add_render();
        add_export();
        add_convert();
        add_material();
        add_modes();
        add_edit();
        add_bench();
        add_doctor();
    }

    int main(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? 0 : kWrongUsage;
        }
        with_threads(threads_, [this] { with_notices(action_); });
        if (std::fflush(stdout) != 0) throw Error("cannot write to standard output");
        return 0;
    }

private:
    CLI::App& add_command(const std::string& name, const std::string& help,
                          const std::function<void()>& action, CLI::App* group = nullptr) {
        return *(group != nullptr ? *group : app_)
                    .add_subcommand(name, help)
                    ->callback([this, action] { action_ = action; });
    }

    void add_mesh_option(CLI::App& command) {
        command.add_option("--mesh", scene_.mesh, "A mesh file to replace the scene's first shape")
            ->type_name("FILE");
        add_import_options(command, scene_.import);
    }

    void add_scene_options(CLI::App& command) {
        command
            .add_option("SCENE", scene_.scene,
                        "A scene file, mesh file, built-in scene or recording")
            ->required();
        add_mesh_option(command);
        command.add_option("--threads", threads_, "Threads to use (default: one for each core)")
            ->check(CLI::Range(1, kMostThreads).description(""));
    }

    static void add_step_option(CLI::App& command, const std::string& option,
                                std::optional<int>& step, const std::string& help) {
        command.add_option(option, step, help)->check(CLI::Range(0, kMostSteps).description(""));
    }

    void add_hyperplane_options(CLI::App& command) {
        const auto set_normal = [this](const std::string& text) {
            const auto normal = parse_numbers<double, 4>("--normal", text, ',', "X,Y,Z,W");
            if (normal == std::array<double, 4>{})
                throw CLI::ValidationError("--normal", "must not be zero");
            view_.normal = normal;
        };
        command
            .add_option_function<std::string>("--normal", set_normal,
                                              "Slices by n.x = D (default: the scene's view)")
            ->type_name("X,Y,Z,W");
        add_number(command, "--offset", view_.offset, -1e300, 1e300, "D")->type_name("D");
    }

    /// For commands that go through a run of steps.
    void add_range_options(CLI::App& command, const std::string& usual_steps) {
        add_scene_options(command);
        add_step_option(command, "--steps", scene_.steps,
                        "The last step (default: a recording's last, or " + usual_steps + ")");
        add_step_option(command, "--from", scene_.from, "The first step (default: 0)");
        add_hyperplane_options(command);
        CLI::Option* sweep =
            command.add_flag("--sweep", view_.sweeps, "Slides the slice through the bodies");
        command.add_option("--turn", view_.turn, "Turns the view once round in this plane")
            ->check(CLI::IsMember(std::vector<std::string>(kPlaneNames.begin(), kPlaneNames.end()),
                                  CLI::ignore_case))
            ->excludes(sweep);
        command.add_flag("!--no-shots", view_.follows_shots,
                         "Shows the run as it happened, though it has shots");
    }

    void add_json_flag(CLI::App& command) { command.add_flag("--json", json_, "Prints JSON"); }

    void add_scenes() {
        add_command("scenes", "Lists the built-in scenes, or prints one to edit", [this] {
            scenes(name_);
        }).add_option("NAME", name_, "The scene to print");
    }

    void add_run() {
        CLI::App& command =
            add_command("run", "Simulates a scene, or resumes a recording, and prints the report",
                        [this] { run(scene_, run_, json_); });
        add_scene_options(command);
        add_step_option(command, "--steps", scene_.steps, "Steps to take (default: 600)");
        add_step_option(command, "--from", scene_.from,
                        "The recording's step to resume from (default: its last)");
        command.add_option("--record", run_.recording, "Records the run")
            ->type_name("OUT.chrec")
            ->check(has_ending({".chrec"}));
        command.add_option("--save", run_.saved_scene, "Saves the world at the end as a scene")
            ->type_name("OUT.toml")
            ->check(has_ending({".toml"}));
        add_json_flag(command);
    }

    void add_modes() {
        CLI::App& command =
            add_command("modes", "Prints the eigenvalues of a body's lowest vibrations",
                        [this] { modes(scene_, name_, mode_count_, json_); });
        add_scene_options(command);
        command.add_option("--count", mode_count_, "How many, rigid ones included (default: 30)")
            ->check(CLI::Range(1, Modes::kMost).description(""));
        command.add_option("--body", name_, "Its name (default: the first that is not static)")
            ->type_name("NAME");
        add_json_flag(command);
    }

    void add_edit() {
        CLI::App& command =
            add_command("edit", "Changes a recorded motion so that it meets some handles",
                        [this] { edit(scene_, name_, run_.recording, json_); });
        command.add_option("RECORDING", scene_.scene, "It is left as it is")->required();
        command.add_option("EDITS", name_, "A TOML file of handles")->required();
        command.add_option("-o,--output", run_.recording, "The edited recording")
            ->type_name("OUT.chrec")
            ->check(has_ending({".chrec"}))
            ->required();
        add_json_flag(command);
    }

    void add_info() {
        CLI::App& command = add_command(
            "info", "Prints the report of a scene at step 0, or of a recording at its last",
            [this] { slice(scene_, {}, {}, json_); });
        add_scene_options(command);
        add_json_flag(command);
    }

    void add_slice() {
        CLI::App& command = add_command("slice", "Measures or saves the cross-section n.x = D",
                                        [this] { slice(scene_, view_, slice_, json_); });
        add_scene_options(command);
        add_step_option(command, "--steps", scene_.steps,
                        "The step (default: a recording's last, or 0)");
        add_hyperplane_options(command);
        CLI::Option* gpu = command.add_flag("--gpu", slice_.gpu, "Uses the compute shader");
        command.add_flag("--cpu")->description("Uses the processor (the default)")->excludes(gpu);
        command.add_option("-o,--output", slice_.output, "Saves the slice as OBJ, STL or PLY")
            ->type_name("OUT")
            ->check(has_ending({kTriangleFileEndings.begin(), kTriangleFileEndings.end()}));
        add_json_flag(command);
    }

    void add_render() {
        CLI::App& command =
            add_command("render", "Draws a picture or a film, with no need of a display",
                        [this] { render(scene_, view_, render_); });
        add_range_options(command, "0 for a picture and 600 for a film");
        command
            .add_option(
                "-o,--output", render_.output,
                "OUT.png; a film: OUT.mp4, OUT.gif or OUT-%04d.png; or a web page: OUT.html")
            ->type_name("OUT")
            ->required()
            ->check(has_ending({".png", ".mp4", ".gif", ".html"}));
        const auto set_size = [this](const std::string& text) {
            const auto preset = std::ranges::find(kFilmShapes, lowercase(text), &FilmShape::name);
            const auto [width, height] =
                preset != kFilmShapes.end()
                    ? preset->size
                    : parse_numbers<int, 2>("--size", text, 'x',
                                            "WxH, such as 1280x720; or 16:9, 9:16 or square");
            if (std::min(width, height) < 1 || std::max(width, height) > kLargestPicture) {
                throw CLI::ValidationError(
                    "--size", fmt::format("each side must be from 1 to {}", kLargestPicture));
            }
            render_.size = {width, height};
        };
        command
            .add_option_function<std::string>(
                "--size", set_size, "In pixels, or 16:9, 9:16 or square (default: 1280x720)")
            ->type_name("WxH");
        add_display_options(command, render_.display);
        add_number(command, "--fps", render_.fps, 0.01, 1000.0,
                   "Frames a second (default: 60, or 25 for a GIF)")
            ->type_name("RATE");
        add_number(command, "--speed", render_.speed, 1e-6, 1e6,
                   "Simulated seconds in a second of film (default: 1)")
            ->type_name("FACTOR");
        add_number(command, "--time", render_.time, 0.0, 1e9,
                   "For a picture: the second of the film to show")
            ->type_name("SECONDS");
        add_switch(command, "blade", render_.shows_blades,
                   "Shows the tools' strokes (default: in films)");
        add_switch(command, "cursor", render_.shows_cursor,
                   "Shows the pointer and hands (default: in films)");
    }

    void add_export() {
        CLI::App& command =
            add_command("export", "Writes vertex paths, totals or slices for other programs",
                        [this] { export_data(scene_, view_, export_); });
        add_range_options(command, "600");
        command.add_option("--what", export_.what, "What to write")
            ->required()
            ->transform(CLI::IsMember({"vertices", "slices", "totals"}, CLI::ignore_case));
        command
            .add_option("-o,--output", export_.output,
                        "OUT.csv; or for slices OUT-%04d.obj, .stl or .ply, a folder, or an "
                        "animated OUT.glb")
            ->type_name("OUT")
            ->required();
        command.add_option("--every", export_.every, "Writes one step in so many (default: 1)")
            ->check(CLI::Range(1, kMostSteps).description(""));
    }

    void add_convert() {
        CLI::App& command = add_command("convert", "Writes any mesh as a 4D one",
                                        [this] { convert(scene_, name_); });
        command.add_option("IN", scene_.scene, "A mesh file, or a scene for its first shape")
            ->required();
        command.add_option("OUT", name_, "OUT.chmesh, or the boundary alone: OUT.off or OUT.g4tf")
            ->required()
            ->check(has_ending({kWrittenMeshEndings.begin(), kWrittenMeshEndings.end()}));
        add_import_options(command, scene_.import);
    }

    void add_material_options(CLI::App& command) {
        command.add_option("MATERIAL,--model", material_.source,
                           "A preset, a model or a material file (default: neo-hookean)");
        add_number(command, "--young", material_.young, 1e-15, 1e20, "In place of its own")
            ->type_name("J/m^4");
        add_number(command, "--poisson", material_.poisson, -0.99, 1e100, "In place of its own")
            ->type_name("RATIO");
    }

    void add_sample_options(CLI::App& command, const std::string& usual) {
        add_number(command, "--sample-radius", poke_.sample_radius, 1e-6, 1e6, usual)
            ->type_name("METRES");
        add_number(command, "--sample-height", poke_.sample_height, 1e-6, 1e6, usual)
            ->type_name("METRES");
    }

    void add_poke(CLI::App& group) {
        CLI::App& command = add_command(
            "poke", "Presses balls into a sample, and writes force and bulge against depth",
            [this] { poke_material(material_, poke_); }, &group);
        add_material_options(command);
        command.add_option("-o,--output", material_.output, "Default: standard output")
            ->type_name("OUT.csv");
        command
            .add_option("--radii", poke_.radii,
                        "Of the balls (default: a quarter, a half and all of the sample's)")
            ->delimiter(',')
            ->expected(1, 12)
            ->type_name("R,R,...");
        add_number(command, "--depth", poke_.depth, 1e-9, 1e6,
                   "Default: about a third of the ball's radius")
            ->type_name("METRES");
        command.add_option("--points", poke_.points, "Readings for each ball (default: 12)")
            ->check(CLI::Range(1, 1000).description(""));
        add_sample_options(command, "Default: 0.5");
        add_number(command, "--noise", poke_.noise, 0.0, 0.5, "Adds random errors: 0.01 is 1%")
            ->type_name("PART");
        command.add_option("--seed", poke_.seed, "Chooses the noise (default: 1)");
    }

    void add_fit(CLI::App& group) {
        CLI::App& command = add_command(
            "fit", "Finds the material that gives these pokes",
            [this] { fit_material(material_, poke_, json_); }, &group);
        command
            .add_option("POKES", material_.source,
                        "A CSV file with the columns radius, depth, force and, at best, bulge")
            ->required();
        const auto is_model = [](const std::string& name) {
            return find_name(name, kModelNames) ? "" : unknown_name("model", name, kModelNames);
        };
        command.add_option("--model", material_.model, "Default: spline")->check(is_model);
        command.add_option("-o,--output", material_.output, "Writes a material file")
            ->type_name("OUT.toml")
            ->check(has_ending({".toml"}));
        add_sample_options(command, "For a file that has no such column");
        add_json_flag(command);
    }

    void add_material() {
        CLI::App& group =
            *app_.add_subcommand("material", "Lists, pokes, fits and converts materials");
        group.require_subcommand(1);
        CLI::App& list = add_command(
            "list", "Lists the models and presets, or prints one to edit",
            [this] { list_materials(name_, json_); }, &group);
        CLI::Option* name = list.add_option("NAME", name_, "The one to print");
        list.add_flag("--json", json_, "Prints JSON")->excludes(name);
        add_poke(group);
        add_fit(group);
        CLI::App& convert = add_command(
            "convert", "Writes a material as a spline", [this] { convert_material(material_); },
            &group);
        add_material_options(convert);
        convert.add_option("-o,--output", material_.output, "Default: standard output")
            ->type_name("OUT.toml")
            ->check(has_ending({".toml"}));
    }

    void add_bench() {
        CLI::App& command = add_command("bench", "Times the tuned paths against their baselines",
                                        [this] { bench(name_, json_); });
        command
            .add_option("GROUP", name_,
                        "Runs only this group; dice, scale, scenes and sheets run only if named")
            ->check(CLI::IsMember({"step", "cut", "slice", "record", "materials", "contact", "edit",
                                   "import", "dice", "scale", "scenes", "sheets"}));
        add_json_flag(command);
    }

    void add_doctor() {
        add_json_flag(add_command("doctor", "Describes this machine, and checks its GPU's results",
                                  [this] { doctor(CHORON_VERSION, json_); }));
    }

    CLI::App app_{"Choron, a real-time 4D physics sandbox", "choron"};
    std::function<void()> action_ = [this] { open_window(scene_); };
    SceneArguments scene_;
    ViewArguments view_;
    RunArguments run_;
    int mode_count_ = Modes::kUsual;
    SliceArguments slice_;
    RenderArguments render_;
    ExportArguments export_;
    MaterialArguments material_;
    PokeArguments poke_;
    std::string name_;
    int threads_ = 0;
    bool json_ = false;
};

}  // namespace
}  // namespace choron::cli

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN);  // a file that outgrows its limit then fails like any other
    try {
        return choron::cli::Program().main(argc, argv);
    } catch (const std::exception& exception) {
        std::fputs((choron::describe(exception) + "\n").c_str(), stderr);
        return choron::cli::kFailed;
    }
}
