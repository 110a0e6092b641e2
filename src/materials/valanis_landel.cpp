#include "materials/valanis_landel.h"

#include <fmt/core.h>

#include <cmath>
#include <functional>

#include "materials/energy.h"

namespace choron {
namespace {

/// How far g alone may take lambda past what was asked for, as a part of the material's stiffness.
constexpr double kLambdaTolerance = 0.01;

/// What a material's points give at small strain, before they are scaled.
struct SplineModuli {
    explicit SplineModuli(const ModelParameters& parameters)
        : two_mu(Spline(parameters.f).slope(1.0)), lambda_of_h(Spline(parameters.h).slope(1.0)) {
        if (parameters.g.empty()) return;
        const Spline g(parameters.g);
        g_at_rest = g(1.0);
        two_mu += 2.0 * g.slope(1.0) - g_at_rest;
        lambda_of_g = g.slope(1.0) + g_at_rest;
    }

    double two_mu;
    double lambda_of_h;
    double lambda_of_g = 0.0;
    double g_at_rest = 0.0;
};

Spline scaled(SplinePoints points, double at_rest, double scale) {
    const double shift = at_rest - Spline(points)(1.0);
    for (auto& [x, y] : points) y = scale * (y + shift);
    return Spline(points);
}

using Curve = std::function<double(double)>;

/// g' and h' of a model. Whatever they leave of its energy is f.
struct Couplings {
    Curve g;
    Curve h = [](double) { return 0.0; };
};

// In Seth and Hill's (sum f(s_i))^2, each product f(s_i) f(s_j) is a function of s_i s_j but for
// terms of one stretch. A multiple of log x can move freely between f and g, and for small
// exponents it is put where it keeps them from cancelling.
std::optional<Couplings> couplings_of(const Material& material) {
    const double lambda = material.lambda();
    Couplings logarithmic{.h = [=](double J) { return lambda * std::log(J) / J; }};
    const auto seth_hill = [&](double a) {
        const double shift = a < 1.0 ? 1.0 : 0.0;
        const Curve g = [=](double x) { return lambda * (std::pow(x, a) - shift) / (a * x); };
        return std::abs(a) < 1e-6 ? logarithmic : Couplings{.g = g};
    };
    switch (material.model) {
        case Model::kArap: return Couplings();
        case Model::kCorotational: return seth_hill(1.0);
        case Model::kStvk: return seth_hill(2.0);
        case Model::kSethHill: return seth_hill(material.parameters.exponent);
        case Model::kNeoHookeanOgden:
            return Couplings{.h = [=](double J) { return lambda * (J - 1.0); }};
        case Model::kHencky:
        case Model::kNeoHookean:
        case Model::kSts:
        case Model::kOgden: return logarithmic;
        default: return std::nullopt;
    }
}

/// At 2 count + 1 values from 1 / most to most, which are closest near 1, where the moduli are
/// read.
SplinePoints sampled(const Curve& curve, double most, int count, double unit) {
    SplinePoints points;
    for (int i = -count; i <= count; ++i) {
        const double t = static_cast<double>(i) / count;
        const double x = std::pow(most, t * (0.45 + 0.55 * std::abs(t)));
        points.push_back({x, curve(x) / unit});
    }
    return points;
}

}  // namespace

ValanisLandel::ValanisLandel(const Material& material) {
    const ModelParameters& parameters = material.parameters;
    const SplineModuli own(parameters);
    const double scale = 2.0 * material.mu() / own.two_mu;
    const double lambda_left =
        std::max(material.lambda() - scale * own.lambda_of_g, std::min(0.0, material.lambda()));
    f = scaled(parameters.f, -3.0 * own.g_at_rest, scale);
    if (!parameters.g.empty()) g = scaled(parameters.g, own.g_at_rest, scale);
    h = scaled(parameters.h, 0.0, lambda_left / own.lambda_of_h);
}

std::optional<std::string> spline_fault(const Material& material) {
    const SplineModuli own(material.parameters);
    if (own.two_mu <= 0.0) return "f must rise through a stretch of 1, or nothing resists a shear";
    if (own.lambda_of_h <= 0.0) return "h must rise through 1, or nothing resists a change of size";
    const double least = 2.0 * material.mu() * own.lambda_of_g / own.two_mu;
    if (least <= std::max(0.0, material.lambda()) + kLambdaTolerance * material.stiffness())
        return std::nullopt;
    return fmt::format("g alone gives a poisson of {:.3f}, so it cannot be lower",
                       least / (2.0 * material.mu() + 3.0 * least));
}

std::optional<Material> as_spline(const Material& material) {
    if (material.model == Model::kSpline) return material;
    const std::optional<Couplings> couplings = couplings_of(material);
    if (!couplings) return std::nullopt;
    const Curve& g = couplings->g;
    const Curve& h = couplings->h;
    const Curve f = [&, energy = Energy(material)](double x) {
        return energy.at({x, 1, 1, 1}).stresses[0] - (g ? 3.0 * g(x) : 0.0) - h(x);
    };

    Material result = material;
    result.model = Model::kSpline;
    result.parameters = {};
    const double unit = 2.0 * material.mu();
    result.parameters.f = sampled(f, 4.0, 14, unit);
    if (g) result.parameters.g = sampled(g, 16.0, 24, unit);
    if (h(2.0) != 0.0) result.parameters.h = sampled(h, 16.0, 16, material.lambda());
    result.poisson = material.lateral_contraction();
    return result;
}

}  // namespace choron
