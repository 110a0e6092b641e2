#include "cli/bench.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/timing.h"
#include "cli/commands.h"
#include "cli/progress.h"

namespace choron::cli {
namespace {

void print_cases_as_json(const std::vector<BenchCase>& cases) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    for (const BenchCase& each : cases) {
        list.push_back({{"name", each.name},
                        {"ms", each.ms},
                        {"baseline_ms", each.baseline_ms},
                        {"ratio", each.baseline_ms / each.ms},
                        {"note", each.note}});
        if (each.bytes_per_element) list.back()["bytes_per_element"] = *each.bytes_per_element;
        if (each.errors.empty()) continue;
        list.back()["errors"] = each.errors;
        list.back()["baseline_errors"] = each.baseline_errors;
    }
    fmt::print("{}\n", nlohmann::ordered_json{{"cases", list}}.dump(2));
}

void print_cases_as_table(const std::vector<BenchCase>& cases) {
    fmt::print("{:<28} {:>9} {:>12} {:>8}\n", "case", "ms", "baseline ms", "ratio");
    for (const BenchCase& each : cases) {
        fmt::print("{:<28} {:>9.3f} {:>12.3f} {:>7.2f}x  {}", each.name, each.ms, each.baseline_ms,
                   each.baseline_ms / each.ms, each.note);
        if (each.bytes_per_element)
            fmt::print("; {:.0f} bytes an element", *each.bytes_per_element);
        fmt::print("\n");
    }
}

}  // namespace

TemporaryFile::TemporaryFile(const std::string& name)
    : path(std::filesystem::temp_directory_path() /
           fmt::format("choron-bench-{}-{}", getpid(), name)) {}

TemporaryFile::~TemporaryFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
}

BenchCase compare(const std::string& name, int rounds, const Trial& tuned, const Trial& baseline) {
    std::vector<double> tuned_ms;
    std::vector<double> baseline_ms;
    Progress progress(name, rounds);
    for (int round = 0; round < rounds; ++round) {
        progress.show(round);
        tuned_ms.push_back(tuned());
        baseline_ms.push_back(baseline());
    }
    return {name, quantile(tuned_ms, 0.5), quantile(baseline_ms, 0.5)};
}

void bench(const std::string& group, bool json) {
    std::vector<BenchCase> cases;
    const auto wants = [&](std::string_view name) { return group.empty() || group == name; };
    if (wants("step")) cases = bench_step();
    if (wants("cut")) std::ranges::copy(bench_cut(), std::back_inserter(cases));
    if (wants("materials")) std::ranges::copy(bench_materials(), std::back_inserter(cases));
    if (wants("contact")) std::ranges::copy(bench_contact(), std::back_inserter(cases));
    if (wants("edit")) std::ranges::copy(bench_edit(), std::back_inserter(cases));
    if (wants("import")) std::ranges::copy(bench_import(), std::back_inserter(cases));
    if (wants("record")) std::ranges::copy(bench_record(), std::back_inserter(cases));
    if (group == "dice") cases = bench_dice();
    if (group == "scenes") cases = bench_scenes();
    if (group == "scale") cases = bench_scale();
    if (group == "sheets") cases = bench_sheets();
    if (wants("slice")) {
        try {
            std::ranges::copy(bench_slice(), std::back_inserter(cases));
        } catch (const Error& error) {
            if (cases.empty()) throw;
            fmt::print(stderr, "the slicer benchmark was left out: {}\n", error.what());
        }
    }
    if (json) {
        print_cases_as_json(cases);
    } else {
        print_cases_as_table(cases);
    }
}

}  // namespace choron::cli
