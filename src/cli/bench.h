#pragma once

#include <array>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "scene/scene.h"

namespace choron {
class Simulation;
}

namespace choron::cli {

/// Milliseconds and a relative error, after each iteration.
using ErrorCurve = std::vector<std::array<double, 2>>;

struct BenchCase {
    std::string name;
    double ms = 0.0;
    double baseline_ms = 0.0;
    std::string note;  ///< what was timed, and against what
    std::optional<double> bytes_per_element;
    ErrorCurve errors;
    ErrorCurve baseline_errors;
};

/// A path whose file is removed afterwards.
struct TemporaryFile {
    explicit TemporaryFile(const std::string& name);
    TemporaryFile(const TemporaryFile&) = delete;
    TemporaryFile& operator=(const TemporaryFile&) = delete;
    ~TemporaryFile();

    std::filesystem::path path;
};

/// Does some work once, and returns the milliseconds that it took.
using Trial = std::function<double()>;

/// Runs the two in turn, so that both meet the same load on a shared machine, and keeps the
/// median of each.
BenchCase compare(const std::string& name, int rounds, const Trial& tuned, const Trial& baseline);

/// Times the same step at every call: the one that follows the scene's start. Each call takes it
/// `repeats` times and keeps the last, so that threads can be awake, as they are in a long run.
Trial step_trial(Scene scene, Solver solver, int threads, int repeats = 1);

/// The twisting block, half a second into its twist: an SVD of an undeformed element is too easy.
Scene twisted_block(int cells, Model model = Model::kArap);

/// A soft box that seven cuts have left in dozens of pieces, while they settle.
Scene diced_heap();

/// The step that follows the scene's start, on one thread, against the reference solver's.
BenchCase against_reference(const std::string& name, const Scene& scene, int rounds);

BenchCase two_threads_against_one(const std::string& name, int rounds, const Scene& scene);

/// Of its first piece.
int element_count(const Scene& scene);

/// The whole program's, so far.
double peak_bytes();

/// The times of a simulation's next steps, and the block's median beside them.
struct StepTimes {
    std::vector<double> ms;
    double block_ms;
};

/// The block takes a turn once in `interval` steps, so that both meet the same load.
StepTimes time_beside_block(const std::string& name, Simulation& simulation, int steps,
                            const Trial& block, int interval);

std::vector<BenchCase> bench_step();
std::vector<BenchCase> bench_materials();
std::vector<BenchCase> bench_contact();
std::vector<BenchCase> bench_cut();
std::vector<BenchCase> bench_dice();
std::vector<BenchCase> bench_edit();
BenchCase bench_gpu();  ///< throws if there is no OpenGL
std::vector<BenchCase> bench_import();
std::vector<BenchCase> bench_record();
std::vector<BenchCase> bench_scale();
std::vector<BenchCase> bench_scenes();
std::vector<BenchCase> bench_sheets();
std::vector<BenchCase> bench_slice();

}  // namespace choron::cli
