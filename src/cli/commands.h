#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "scene/import.h"
#include "snapshot/display.h"

// The program's commands. Each throws `Error` when it fails.

namespace choron::cli {

/// What `run` takes, and a film or an export of a scene, unless told otherwise.
inline constexpr int kUsualSteps = 600;

/// What every command that takes a scene or a recording is told.
struct SceneArguments {
    std::string scene;
    std::string mesh;
    std::optional<int> steps;
    std::optional<int> from;
    ImportOptions import;
};

/// What takes the place of the scene's or the recording's own view.
struct ViewArguments {
    std::optional<std::array<double, 4>> normal;  ///< not zero, but of any length
    std::optional<double> offset;
    bool sweeps = false;
    std::string turn;  ///< a plane's name, or empty
    bool follows_shots = true;
};

struct RunArguments {
    std::string recording;
    std::string saved_scene;
};

struct SliceArguments {
    bool gpu = false;
    std::string output;
};

/// What takes the place of the parts of the scene's own `Display`.
struct DisplayArguments {
    std::optional<ViewMode> mode;
    std::optional<Projection> projection;
    std::optional<int> slices;
    std::optional<double> spacing;
    std::optional<Quantity> colour_by;
    std::optional<double> opening;
    std::optional<Stereo> stereo;
    std::optional<bool> contacts;
    std::optional<Overlays> overlays;
    std::optional<Backdrop> backdrop;
};

struct RenderArguments {
    DisplayArguments display;
    std::string output;
    std::array<int, 2> size{1280, 720};
    std::optional<double> fps;
    double speed = 1.0;
    std::optional<double> time;  ///< of the film, for a picture
    std::optional<bool> shows_blades;
    std::optional<bool> shows_cursor;
};

struct ExportArguments {
    std::string what;
    std::string output;
    int every = 1;
};

struct MaterialArguments {
    std::string source = "neo-hookean";  ///< a preset, a model or a file; or for a fit, the pokes
    std::optional<double> young;
    std::optional<double> poisson;
    std::string model = "spline";  ///< the one to fit
    std::string output;
};

struct PokeArguments {
    std::optional<double> sample_radius;
    std::optional<double> sample_height;
    std::vector<double> radii;
    std::optional<double> depth;
    int points = 12;
    double noise = 0.0;
    unsigned seed = 1;
};

void open_window(const SceneArguments& arguments);

/// Lists the built-in scenes, or prints the named one.
void scenes(const std::string& name);

void run(const SceneArguments& arguments, const RunArguments& options, bool json);

/// Measures or saves a cross-section. With no options it is `info`: the report of a scene at step
/// 0, or of a recording at its last.
void slice(const SceneArguments& arguments, const ViewArguments& view,
           const SliceArguments& options, bool json);
void render(const SceneArguments& arguments, const ViewArguments& view,
            const RenderArguments& options);
void export_data(const SceneArguments& arguments, const ViewArguments& view,
                 const ExportArguments& options);

/// Writes a mesh file, or a scene's first shape, as another mesh file.
void convert(const SceneArguments& arguments, const std::string& output);

/// Prints the lowest eigenvalues of the named body, or else of the first that is not static.
void modes(const SceneArguments& arguments, const std::string& body, int count, bool json);

/// Writes a recording again, with the edits that a file asks for in place of any that it has.
void edit(const SceneArguments& arguments, const std::string& edits, const std::string& output,
          bool json);

/// Lists the models and the presets, or prints the named one.
void list_materials(const std::string& name, bool json);
void convert_material(const MaterialArguments& arguments);
void poke_material(const MaterialArguments& arguments, const PokeArguments& options);
void fit_material(const MaterialArguments& arguments, const PokeArguments& options, bool json);

/// Runs the named group of benchmarks, or all of them.
void bench(const std::string& group, bool json);

/// Prints what this machine gives Choron, and then fails if a path on its GPU is wrong.
void doctor(const std::string& version, bool json);

}  // namespace choron::cli
