#include "cli/doctor.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gnu/libc-version.h>
#include <sys/utsname.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <system_error>
#include <thread>

#include "base/child_process.h"
#include "base/error.h"
#include "base/simd.h"
#include "cli/bench.h"
#include "cli/commands.h"
#include "cli/print_json.h"

namespace choron::cli {
namespace {

using Diagnosis = nlohmann::ordered_json;

std::string system_name() {
    utsname names{};
    uname(&names);
    return fmt::format("{} {} {}, glibc {}", names.sysname, names.release, names.machine,
                       gnu_get_libc_version());
}

/// The library whose matrix product CHOLMOD calls. OpenBLAS also names its release and kernels.
Diagnosis blas_name() {
    Dl_info library{};
    if (dladdr(dlsym(RTLD_DEFAULT, "dgemm_"), &library) == 0) return nullptr;
    const std::string file = std::filesystem::weakly_canonical(library.dli_fname);
    const auto config =
        reinterpret_cast<const char* (*)()>(dlsym(RTLD_DEFAULT, "openblas_get_config"));
    return config != nullptr ? fmt::format("{} ({})", config(), file) : file;
}

Diagnosis ffmpeg_name() {
    try {
        ChildProcess ffmpeg({"ffmpeg", "-version"});
        std::optional<bool> has_succeeded;
        while (!has_succeeded) has_succeeded = ffmpeg.try_finish();
        const std::string words = ffmpeg.output(1 << 16);
        const std::size_t start = words.find("ffmpeg version");
        if (!*has_succeeded || start == std::string::npos) return "it fails: " + ffmpeg.output();
        return words.substr(start, words.find(" Copyright", start) - start);
    } catch (const std::system_error&) {
        return nullptr;
    }
}

Diagnosis entry_for(const GpuCheck& check) {
    Diagnosis entry{{"name", check.name},     {"agrees", check.agrees()},
                    {"error", check.error},   {"tolerance", check.tolerance},
                    {"gpu_ms", check.gpu_ms}, {"cpu_ms", check.cpu_ms}};
    if (!check.problem.empty()) entry["problem"] = check.problem;
    return entry;
}

Diagnosis entry_for(const BenchCase& timed, bool json) {
    if (json) return {{"ms", timed.ms}, {"baseline_ms", timed.baseline_ms}, {"note", timed.note}};
    return fmt::format("{:.1f} ms, to {:.1f}: {}", timed.ms, timed.baseline_ms, timed.note);
}

void print_diagnosis(const Diagnosis& facts, const std::vector<GpuCheck>& checks) {
    for (const auto& [key, value] : facts.items()) {
        const std::string words = value.is_string() ? value.get<std::string>() : value.dump();
        fmt::print("{:<16} {}\n", key, value.is_null() ? "not found" : words);
    }
    if (checks.empty()) return;
    fmt::print("\n{:<16} {:<9} {:>9} {:>9} {:>9} {:>9}\n", "path", "result", "error", "tolerance",
               "GPU ms", "CPU ms");
    for (const GpuCheck& check : checks) {
        fmt::print("{:<16} {:<9} {:>9.2g} {:>9.2g} {:>9.3f} {:>9.3f}\n", check.name,
                   check.agrees() ? "agrees" : "DISAGREES", check.error, check.tolerance,
                   check.gpu_ms, check.cpu_ms);
        if (!check.problem.empty()) fmt::print("  {}\n", check.problem);
    }
}

}  // namespace

void doctor(const std::string& version, bool json) {
    Diagnosis report{{"version", version},
                     {"system", system_name()},
                     {"cores", std::thread::hardware_concurrency()},
                     {"instruction_set", simd_target()},
                     {"blas", blas_name()},
                     {"ffmpeg", ffmpeg_name()},
                     {"opengl_renderer", nullptr},
                     {"opengl_driver", nullptr}};
    GpuReport gpu;
    std::string failure;
    try {
        gpu = check_gpu();
        report["opengl_renderer"] = gpu.renderer;
        report["opengl_driver"] = gpu.driver;
    } catch (const Error& error) {
        failure = error.what();
    }

    Diagnosis entries = Diagnosis::array();
    std::vector<std::string> wrong;
    for (const GpuCheck& check : gpu.checks) {
        entries.push_back(entry_for(check));
        if (!check.agrees()) wrong.push_back(check.name);
    }
    if (!wrong.empty())
        failure =
            fmt::format("the GPU disagrees with the processor in: {}", fmt::join(wrong, ", "));

    // There is no point in timing what is wrong. A small machine may not hold the scene.
    try {
        if (failure.empty()) report["scale/gpu"] = entry_for(bench_gpu(), json);
    } catch (const Error& error) {
        report["scale/gpu"] = error.what();
    }

    if (json) {
        report["checks"] = entries;
        report["ok"] = failure.empty();
        print_json(report);
    } else {
        print_diagnosis(report, gpu.checks);
    }
    std::fflush(stdout);
    if (!failure.empty()) throw Error(failure);
}

}  // namespace choron::cli
