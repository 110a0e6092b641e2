#include "scene/reading/material_reader.h"

#include <fmt/core.h>

#include <cmath>

namespace choron {
namespace {

constexpr Range kExponent{-10.0, 10.0};
constexpr std::size_t kMostOgdenTerms = 6;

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

void read_parameters(const Table& table, Material& material) {
    // Another model's key would do nothing, and is more likely a slip.
    const auto find = [&](std::string_view key, Model owner) {
        std::optional<Value> value = table.find(key);
        if (value && material.model != owner) {
            throw value->error(fmt::format(R"(belongs to the model "{}", but this is "{}")",
                                           kModelNames[static_cast<std::size_t>(owner)],
                                           kModelNames[static_cast<std::size_t>(material.model)]));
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
}

}  // namespace

Material read_material(const Table& table, Material material) {
    table.allow_only({"model", "density", "young", "poisson", "bending", "tear_stretch", "exponent",
                      "strain", "stiffening", "terms", "pair_share"});
    table.read_choice("model", material.model, kModelNames);
    table.read("density", material.density, {1e-15, 1e20});
    table.read("young", material.young, {1e-15, 1e20});
    table.read("poisson", material.poisson, {-0.99, kAnyNumber.max});
    if (material.poisson >= 1.0 / 3.0) {
        throw table.require("poisson").error(
            "must be below 1/3: a 4D solid narrows in three directions, so at 1/3 it is already "
            "incompressible");
    }
    table.read("bending", material.bending, {0.0, 1e20});
    if (const auto tear = table.find("tear_stretch")) {
        material.tear_stretch = tear->is_false() ? Material().tear_stretch : tear->real();
        if (material.tear_stretch <= 1.0) {
            throw tear->error(
                "must be above 1: it is the length at which the body tears, over its rest length");
        }
    }
    read_parameters(table, material);
    return material;
}

}  // namespace choron
