#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace choron::cli {

struct BenchCase {
    std::string name;
    double ms = 0.0;
    double baseline_ms = 0.0;
    std::string note;  ///< what was timed, and against what
    std::optional<double> bytes_per_element;
};

/// Does some work once, and returns the milliseconds that it took.
using Trial = std::function<double()>;

/// Runs the two in turn, so that both meet the same load on a shared machine, and keeps the
/// median of each.
BenchCase compare(const std::string& name, int rounds, const Trial& tuned, const Trial& baseline);

std::vector<BenchCase> bench_step();
std::vector<BenchCase> bench_materials();
std::vector<BenchCase> bench_cut();
std::vector<BenchCase> bench_record();
std::vector<BenchCase> bench_sheets();
std::vector<BenchCase> bench_slice();

}  // namespace choron::cli
