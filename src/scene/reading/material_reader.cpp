#include "scene/reading/material_reader.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "materials/valanis_landel.h"
#include "scene/material_file.h"

namespace choron {
namespace {

constexpr Range kExponent{-10.0, 10.0};
constexpr std::size_t kMostOgdenTerms = 6;
constexpr std::size_t kMostSplinePoints = 200;

std::vector<ModelParameters::OgdenTerm> read_terms(const Value& value) {
    std::vector<ModelParameters::OgdenTerm> terms;
    for (const Table& term : value.tables()) {
        term.allow_only({"exponent", "weight"});
        terms.push_back({term.require("exponent").real(kExponent), 1.0});
        term.read("weight", terms.back().weight, {1e-12, 1e20});
        if (std::abs(terms.back().exponent) < 0.01)
            throw term.require("exponent").error("must be at least 0.01 away from zero");
    }
    if (terms.empty() || terms.size() > kMostOgdenTerms)
        throw value.error("must have from 1 to 6 terms");
    return terms;
}

SplinePoints read_points(const Value& value) {
    const std::vector<Value> items = value.list();
    if (items.empty() && value.key() == "g") return {};
    if (items.size() < 2 || items.size() > kMostSplinePoints)
        throw value.error("must have from 2 to 200 points, as in [[1, 0], [2, 1]]");
    SplinePoints points;
    for (const Value& item : items) {
        const Eigen::Vector2d point = item.vector<2>({-1e20, 1e20});
        if (!points.empty() && point.x() < points.back()[0] + 1e-6) {
            throw item.error(
                fmt::format("must have its points in order of rising stretch, but {} follows {}",
                            point.x(), points.back()[0]));
        }
        points.push_back({point.x(), point.y()});
    }
    return points;
}

void read_parameters(const Table& table, Material& material) {
    // Another model's key would do nothing, and is more likely a slip.
    const auto find = [&](std::string_view key, Model owner) {
        std::optional<Value> value = table.find(key);
        if (value && material.model != owner) {
            throw value->error(fmt::format(R"(belongs to the model "{}", but this is "{}")",
                                           name_of(owner, kModelNames),
                                           name_of(material.model, kModelNames)));
        }
        return value;
    };
    ModelParameters& more = material.parameters;
    if (const auto value = find("exponent", Model::kSethHill))
        more.exponent = value->real(kExponent);
    if (const auto value = find("strain", Model::kHill))
        more.strain = static_cast<StrainMeasure>(value->choice(kStrainMeasureNames));
    if (const auto value = find("stiffening", Model::kSts))
        more.stiffening = value->real({0.0, 1e4});
    if (const auto value = find("terms", Model::kOgden)) more.terms = read_terms(*value);
    if (const auto value = find("pair_share", Model::kMooneyRivlin))
        more.pair_share = value->real({0.0, 1.0});
    if (const auto value = find("f", Model::kSpline)) more.f = read_points(*value);
    if (const auto value = find("g", Model::kSpline)) more.g = read_points(*value);
    if (const auto value = find("h", Model::kSpline)) more.h = read_points(*value);
    if (material.model != Model::kSpline) return;
    if (const auto fault = spline_fault(material))
        throw Error(table.place(), "this spline makes no material: " + *fault);
}

/// `others` are the keys that the caller reads.
Material read_keys(const Table& table, Material material, std::vector<std::string_view> others) {
    others.insert(others.begin(),
                  {"model", "density", "young", "poisson", "bending", "tear_stretch",
                   "yield_strain", "hardening", "mass_damping", "stiffness_damping", "restitution",
                   "exponent", "strain", "stiffening", "terms", "pair_share", "f", "g", "h"});
    table.allow_only(others);
    table.read_choice("model", material.model, kModelNames);
    table.read("density", material.density, {1e-15, 1e20});
    table.read("young", material.young, {1e-15, 1e20});
    table.read("poisson", material.poisson, {-0.99, kAnyNumber.max});
    if (material.poisson >= 1.0 / 3.0) throw table.require("poisson").error(kPoissonLimit);
    table.read("mass_damping", material.mass_damping, {0.0, 1e9});
    table.read("stiffness_damping", material.stiffness_damping, {0.0, 100.0});
    table.read("restitution", material.restitution, {0.0, 1.0});
    table.read("bending", material.bending, {0.0, 1e20});
    if (const auto tear = table.find("tear_stretch")) {
        material.tear_stretch = tear->is_false() ? Material().tear_stretch : tear->real();
        if (material.tear_stretch <= 1.0) {
            throw tear->error(
                "must be above 1: it is the length at which the body tears, over its rest length");
        }
    }
    if (const auto yield = table.find("yield_strain"))
        material.yield_strain =
            yield->is_false() ? Material().yield_strain : yield->real({1e-6, 0.5});
    table.read("hardening", material.hardening, {0.0, 1e3});
    read_parameters(table, material);
    return material;
}

}  // namespace

Material read_material(const Value& value, const Material& material) {
    if (value.is_text()) return load_material(value.text(), value.place());
    const Table table = value.table();
    const auto from = table.find("from");
    return read_keys(table, from ? load_material(from->text(), from->place()) : material, {"from"});
}

Material read_material_file(const Table& file) {
    file.check_version(kMaterialVersion);
    return read_keys(file, {}, {"version", "description"});
}

}  // namespace choron
