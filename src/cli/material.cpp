#include <fmt/core.h>

#include <filesystem>
#include <nlohmann/json.hpp>
#include <random>

#include "analysis/fit.h"
#include "analysis/poke_file.h"
#include "base/files.h"
#include "base/input_guard.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/print_json.h"
#include "cli/progress.h"
#include "scene/material_file.h"
#include "scene/reading/material_reader.h"

namespace choron::cli {
namespace {

Material material_of(const MaterialArguments& arguments) {
    Material material = load_material(arguments.source);
    material.young = arguments.young.value_or(material.young);
    material.poisson = arguments.poisson.value_or(material.poisson);
    if (material.poisson >= 1.0 / 3.0) throw Error(fmt::format("--poisson {}", kPoissonLimit));
    if (const auto fault = material.model == Model::kSpline ? spline_fault(material) : std::nullopt)
        throw Error({arguments.source}, *fault);
    return material;
}

void write_or_print(const std::string& output, const std::string& text) {
    if (!output.empty()) return write_file(output, text);
    fmt::print("{}", text);
}

void add_noise(std::vector<PokeCurve>& curves, double noise, unsigned seed) {
    std::mt19937 random(seed);
    std::normal_distribution<double> normal;
    for (PokeCurve& curve : curves) {
        for (auto& [depth, force, bulge] : curve.readings) {
            force *= 1.0 + noise * normal(random);
            if (bulge) *bulge *= 1.0 + noise * normal(random);
        }
    }
}

void print_fit(const Fit& fit, bool json) {
    const Material& material = fit.material;
    const std::string_view model = name_of(material.model, kModelNames);
    if (json) {
        nlohmann::ordered_json object{{"model", model},
                                      {"young", material.young},
                                      {"poisson", material.poisson},
                                      {"young_error", fit.young_error},
                                      {"poisson_error", fit.poisson_error},
                                      {"readings", fit.readings},
                                      {"force_misfit", fit.force_misfit}};
        if (fit.bulge_misfit) object["bulge_misfit"] = *fit.bulge_misfit;
        return print_json(object);
    }
    fmt::print("model    {}\nyoung    {:.5g} ± {:.1f}%\npoisson  {:.4f} ± {:.4f}\n", model,
               material.young, 100.0 * fit.young_error / material.young, material.poisson,
               fit.poisson_error);
    fmt::print("misfit   {:.2f}% in {} forces", 100.0 * fit.force_misfit, fit.readings);
    if (fit.bulge_misfit) fmt::print(", and {:.2f}% in the bulges", 100.0 * *fit.bulge_misfit);
    fmt::print("\n");
}

}  // namespace

void list_materials(const std::string& name, bool json) {
    if (!name.empty()) {
        const auto preset = find_name(name, preset_names());
        return fmt::print("{}", preset ? std::string(presets()[*preset].text)
                                       : material_file_text(load_material(name), name));
    }
    if (json) return print_json({{"models", kModelNames}, {"presets", preset_names()}});
    for (std::size_t i = 0; i < kModelNames.size(); ++i)
        fmt::print("{:<19} {}\n", kModelNames[i], kModelSummaries[i]);
    fmt::print("\n");
    for (std::size_t i = 0; i < presets().size(); ++i)
        fmt::print("{:<19} A preset. {}\n", preset_names()[i], presets()[i].description);
}

void convert_material(const MaterialArguments& arguments) {
    const InputGuard inputs;
    const Material material = material_of(arguments);
    const std::optional<Material> spline = as_spline(material);
    if (!spline) {
        throw Error({arguments.source},
                    fmt::format("{} is not a sum of f, g and h, so no spline equals it; poke it, "
                                "and fit a spline to that",
                                name_of(material.model, kModelNames)));
    }
    write_or_print(arguments.output,
                   material_file_text(*spline, arguments.source + " as a spline"));
}

void poke_material(const MaterialArguments& arguments, const PokeArguments& options) {
    const InputGuard inputs;
    const Material material = material_of(arguments);
    if (!arguments.output.empty()) require_writable(arguments.output);
    const Sample sample{options.sample_radius.value_or(Sample().radius),
                        options.sample_height.value_or(Sample().height)};
    std::vector<double> radii = options.radii;
    if (radii.empty()) radii = {0.25 * sample.radius, 0.5 * sample.radius, sample.radius};
    for (const double radius : radii) {
        if (const auto fault = poke_fault(sample, radius, options.depth.value_or(0.0)))
            throw Error(*fault);
    }

    std::vector<PokeCurve> curves(radii.size());
    parallel_for(radii.size(), [&](std::size_t i) {
        const double radius = radii[i];
        const double deepest =
            options.depth ? *options.depth : safe_poke_depth(material, sample, radius);
        curves[i] = poke({&material, 1}, sample, radius, deepest, options.points).front();
    });
    for (const auto& [own, radius, readings] : curves) {
        if (std::ssize(readings) == options.points) continue;
        const std::string words =
            fmt::format("the sample gives way under the ball of radius {} m", radius);
        if (readings.empty()) throw Error({arguments.source}, words + "; give a smaller --depth");
        fmt::print(stderr, "warning: {}, so its curve stops at {:.4g} m\n", words,
                   readings.back().depth);
    }
    add_noise(curves, options.noise, options.seed);
    write_or_print(arguments.output, poke_csv(curves));
}

void fit_material(const MaterialArguments& arguments, const PokeArguments& options, bool json) {
    const InputGuard inputs;
    const std::string& file = arguments.source;
    const std::vector<PokeCurve> curves =
        parse_pokes(read_file(file), file, {options.sample_radius, options.sample_height});
    if (!arguments.output.empty()) require_writable(arguments.output);
    const auto model = static_cast<Model>(find_name(arguments.model, kModelNames).value_or(0));

    std::optional<Fit> fit;
    try {
        Progress progress("simulations", 0);
        int count = 0;
        fit = choron::fit_material(curves, model, [&] { progress.show(count++); });
    } catch (const Error& error) {
        throw Error({file}, error.what());
    }
    const std::string name = std::filesystem::path(file).filename().string();
    if (!arguments.output.empty())
        write_file(arguments.output, material_file_text(fit->material, "Fitted to " + name));
    if (fit->gives_way)
        fmt::print(stderr,
                   "{}: warning: a sample of this material gives way before the deepest pokes, so "
                   "another model may suit them better\n",
                   file);
    print_fit(*fit, json);
}

}  // namespace choron::cli
