#include "scene/material_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "scene/reading/material_reader.h"

namespace choron {

std::span<const EmbeddedFile> preset_files();

namespace {

template <class Item, class Write>
std::string list_of(const std::vector<Item>& items, Write write) {
    std::vector<std::string> words(items.size());
    std::ranges::transform(items, words.begin(), write);
    return toml_list(words);
}

std::string list_of(const SplinePoints& points) {
    return list_of(points, [](const auto& point) { return toml_list(point); });
}

Keys parameter_keys(Model model, const ModelParameters& more) {
    const auto term = [](const ModelParameters::OgdenTerm& own) {
        return fmt::format("{{ exponent = {}, weight = {} }}", own.exponent, own.weight);
    };
    switch (model) {
        case Model::kSethHill: return {{"exponent", fmt::to_string(more.exponent)}};
        case Model::kHill: return {{"strain", toml_name(more.strain, kStrainMeasureNames)}};
        case Model::kSts: return {{"stiffening", fmt::to_string(more.stiffening)}};
        case Model::kOgden: return {{"terms", list_of(more.terms, term)}};
        case Model::kMooneyRivlin: return {{"pair_share", fmt::to_string(more.pair_share)}};
        case Model::kSpline:
            return {{"f", list_of(more.f)}, {"g", list_of(more.g)}, {"h", list_of(more.h)}};
        default: return {};
    }
}

}  // namespace

const std::vector<std::string_view>& preset_names() {
    static const std::vector<std::string_view> names = stems_of(preset_files());
    return names;
}

const std::vector<Preset>& presets() {
    static const std::vector<Preset> all = [] {
        std::vector<Preset> read;
        for (const auto& [name, text] : preset_files()) {
            const Table file = Table::parse(text, std::string(name));
            read.push_back({text, file.require("description").text(), read_material_file(file)});
        }
        return read;
    }();
    return all;
}

Material load_material(const std::string& source, const Place& origin) {
    if (const auto preset = find_name(source, preset_names())) return presets()[*preset].material;
    if (const auto model = find_name(source, kModelNames))
        return {.model = static_cast<Model>(*model)};

    const std::filesystem::path path = std::filesystem::path(origin.file).parent_path() / source;
    const Place place = origin.file.empty() ? Place{source} : origin;
    if (std::error_code unreadable; std::filesystem::exists(path, unreadable)) {
        const Table table = Table::parse(read_file(path), path.string());
        if (table.values().empty()) throw Error({path.string()}, "the material file is empty");
        return read_material_file(table);
    }
    if (source.find_first_of("./") != std::string::npos)
        throw Error(place, fmt::format("there is no material file {}", path.string()));
    std::vector<std::string_view> names = preset_names();
    names.insert(names.end(), kModelNames.begin(), kModelNames.end());
    throw Error(place, unknown_name("material", source, names));
}

Keys material_keys(const Material& material) {
    const double tear = material.tear_stretch;
    Keys keys{{"model", toml_name(material.model, kModelNames)},
              {"density", fmt::to_string(material.density)},
              {"young", fmt::to_string(material.young)},
              {"poisson", fmt::to_string(material.poisson)},
              {"bending", fmt::to_string(material.bending)},
              {"tear_stretch", std::isfinite(tear) ? fmt::to_string(tear) : "false"},
              {"mass_damping", fmt::to_string(material.mass_damping)},
              {"stiffness_damping", fmt::to_string(material.stiffness_damping)},
              {"yield_strain", material.yields() ? fmt::to_string(material.yield_strain) : "false"},
              {"hardening", fmt::to_string(material.hardening)}};
    if (material.restitution)
        keys.emplace_back("restitution", fmt::to_string(*material.restitution));
    std::ranges::copy(parameter_keys(material.model, material.parameters),
                      std::back_inserter(keys));
    return keys;
}

std::string material_file_text(const Material& material, const std::string& description) {
    return fmt::format("version = {}\ndescription = {}\n\n{}", kMaterialVersion,
                       toml_string(description), as_lines(material_keys(material)));
}

}  // namespace choron
