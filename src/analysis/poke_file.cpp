#include "analysis/poke_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "formats/csv.h"

namespace choron {
namespace {

constexpr std::size_t kMostCurves = 12;

/// In metres. A smaller depth is what rounding has left of a zero.
constexpr double kLeastPokeDepth = 1e-15;

constexpr std::array<CsvColumn, 6> kPokeColumns{{{"radius", "m", true},
                                                 {"depth", "m", true},
                                                 {"force", "N", true},
                                                 {"bulge", "m", false},
                                                 {"sample_radius", "m", false},
                                                 {"sample_height", "m", false}}};

}  // namespace

std::string poke_csv(const std::vector<PokeCurve>& curves) {
    std::string text = "radius,depth,force,bulge,sample_radius,sample_height\n";
    for (const auto& [sample, radius, readings] : curves) {
        for (const auto& [depth, force, bulge] : readings) {
            text += fmt::format("{},{:.9g},{:.7g},{},{},{}\n", radius, depth, force,
                                bulge ? fmt::format("{:.7g}", *bulge) : "", sample.radius,
                                sample.height);
        }
    }
    return text;
}

std::vector<PokeCurve> parse_pokes(std::string_view text, const std::string& file,
                                   const SampleHint& hint) {
    std::vector<PokeCurve> curves;
    for (const CsvRow& row : parse_csv(text, file, kPokeColumns)) {
        const Place place{file, row.line};
        const auto size = [&](int column, std::optional<double> told, std::string_view option) {
            if (const auto known = row.cells[column] ? row.cells[column] : told) return *known;
            throw Error(place, fmt::format("the {} is not given: add that column, or the option {}",
                                           kPokeColumns[column].name, option));
        };
        const Sample sample{size(4, hint.radius, "--sample-radius"),
                            size(5, hint.height, "--sample-height")};
        const double radius = row.cells[0].value_or(0.0);
        const PokeReading reading{row.cells[1].value_or(0.0), row.cells[2].value_or(0.0),
                                  row.cells[3]};
        if (const auto fault = poke_fault(sample, radius, reading.depth))
            throw Error(place, *fault);
        if (reading.depth < kLeastPokeDepth) continue;

        auto curve = std::ranges::find_if(curves, [&](const PokeCurve& other) {
            return other.sample == sample && other.radius == radius;
        });
        if (curve == curves.end()) curve = curves.insert(curve, {sample, radius, {}});
        if (curves.size() > kMostCurves)
            throw Error(place, fmt::format("a fit takes at most {} different balls and samples",
                                           kMostCurves));
        curve->readings.push_back(reading);
    }
    if (curves.empty()) throw Error({file}, "too little data: no row has a depth above zero");

    // So that the order of the rows does not matter, even to rounding.
    std::ranges::sort(curves, {}, [](const PokeCurve& curve) {
        return std::tie(curve.radius, curve.sample.radius, curve.sample.height);
    });
    for (PokeCurve& curve : curves) std::ranges::sort(curve.readings, {}, &PokeReading::depth);
    return curves;
}

}  // namespace choron
