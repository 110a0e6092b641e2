#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/round_sample.h"

namespace choron {

struct PokeReading {
    double depth;
    double force;
    std::optional<double> bulge;  ///< how far the sample's side moves out, half way up
};

/// A hard, smooth 4-ball is pressed slowly into the middle of a sample's top, after Chen, Zhao and
/// Barbic (2023). While the dent is small, Hertz's argument gives, in 4D,
///
///     force = pi^2 / 3 * 4 mu (lambda + mu) / (lambda + 2 mu) * radius * depth^2.
struct PokeCurve {
    Sample sample;
    double radius;
    std::vector<PokeReading> readings;
};

/// Why this poke cannot be simulated, if it cannot.
std::optional<std::string> poke_fault(const Sample& sample, double radius, double depth);

/// Deep enough to show how the material stiffens, but well short of where it gives way.
double safe_poke_depth(const Material& material, const Sample& sample, double radius);

/// A curve for each material, with readings at `count` even steps down to `depth`. They stop early
/// where the sample gives way.
///
/// Only the first material is really pressed. The others must be close to it, and are followed to
/// first order, for a small part of the cost.
std::vector<PokeCurve> poke(std::span<const Material> materials, const Sample& sample,
                            double radius, double depth, int count);

}  // namespace choron
