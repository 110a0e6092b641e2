#pragma once

#include <array>
#include <optional>
#include <string>

// The program's commands. Each throws `Error` when it fails.

namespace choron::cli {

/// What every command that runs a scene is told.
struct SceneArguments {
    std::string scene;
    std::string mesh;
    int steps = 0;
};

struct SliceArguments {
    std::optional<std::array<double, 4>> normal;  ///< not zero, but of any length
    std::optional<double> offset;
    bool gpu = false;
    std::string output;
};

struct RenderArguments {
    std::string output;
    int width = 1280;
    int height = 720;
};

void open_window(const SceneArguments& arguments);

/// Lists the built-in scenes, or prints the named one.
void scenes(const std::string& name);

void run(const SceneArguments& arguments, bool json);
void info(const SceneArguments& arguments, bool json);
void slice(const SceneArguments& arguments, const SliceArguments& options, bool json);
void render(const SceneArguments& arguments, const RenderArguments& options);

/// Runs the named group of benchmarks, or all of them.
void bench(const std::string& group, bool json);

}  // namespace choron::cli
