#include "analysis/unknowns.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace choron {
namespace {

/// Where a fitted spline has its points: over the stretches that pokes reach.
constexpr std::array kStretchKnots{0.25, 0.35, 0.5, 0.65, 0.8, 1.0, 1.25, 1.6, 2.2};
constexpr std::array kVolumeKnots{0.3, 0.5, 0.75, 1.0, 1.4};
constexpr Eigen::Index kStretchSlopes = kStretchKnots.size() - 1;
constexpr Eigen::Index kVolumeSlopes = kVolumeKnots.size() - 1;

Eigen::Index own_unknowns(Model model) {
    switch (model) {
        case Model::kSethHill:
        case Model::kSts:
        case Model::kMooneyRivlin: return 1;
        case Model::kOgden: return 3;
        case Model::kSpline: return kStretchSlopes + kVolumeSlopes;
        default: return 0;
    }
}

/// A rising curve through (1, 0). Each of its chords is e^p times as steep as Neo-Hookean f'.
SplinePoints rising_points(std::span<const double> knots, const Eigen::VectorXd& p) {
    SplinePoints points{{knots[0], 0.0}};
    double at_one = 0.0;
    for (int i = 1; i < std::ssize(knots); ++i) {
        const double slope = std::exp(p[i - 1]) * (1.0 + 1.0 / (knots[i] * knots[i - 1])) / 2.0;
        points.push_back({knots[i], points.back()[1] + slope * (knots[i] - knots[i - 1])});
        if (knots[i] == 1.0) at_one = points.back()[1];
    }
    for (auto& [x, y] : points) y -= at_one;
    return points;
}

void set_parameters(Model model, const Eigen::VectorXd& p, ModelParameters& more) {
    const auto exponent = [](double value) {
        return std::copysign(std::clamp(std::abs(value), 0.01, 10.0), value);
    };
    switch (model) {
        case Model::kSethHill: more.exponent = std::clamp(0.5 + p[0], -10.0, 10.0); break;
        case Model::kSts: more.stiffening = std::min(std::exp(p[0]), 1e4); break;
        case Model::kMooneyRivlin: more.pair_share = 1.0 / (1.0 + 2.0 * std::exp(-p[0])); break;
        case Model::kOgden:
            more.terms = {{exponent(1.5 + p[0]), 1.0},
                          {exponent(5.0 + p[1]), std::exp(p[2]) / 9.0}};
            break;
        case Model::kSpline:
            more.f = rising_points(kStretchKnots, p.head(kStretchSlopes));
            more.g.clear();
            more.h = rising_points(kVolumeKnots, p.tail(kVolumeSlopes));
            break;
        default: break;
    }
}

}  // namespace

Unknowns::Unknowns(Material material)
    : base_(std::move(material)), own_(own_unknowns(base_.model)) {}

Eigen::VectorXd Unknowns::guess(double young, double poisson) const {
    Eigen::VectorXd p = Eigen::VectorXd::Zero(size());
    p[0] = std::log(young);
    if (size() > 1) p[1] = std::log(1.0 / 3.0 - poisson);
    return p;
}

Material Unknowns::material(const Eigen::VectorXd& p) const {
    Material material = base_;
    material.young = std::exp(p[0]);
    material.poisson = size() > 1 ? std::clamp(1.0 / 3.0 - std::exp(p[1]), -0.9, 0.3333) : 0.0;
    set_parameters(material.model, p.tail(own_), material.parameters);
    return material;
}

Eigen::MatrixXd Unknowns::prior() const {
    constexpr double kSpread = 3.0;
    constexpr double kSpreadOfNeighbours = 0.7;
    Eigen::MatrixXd R = Eigen::MatrixXd::Zero(2 * own_, size());
    R.topRightCorner(own_, own_).diagonal().setConstant(1.0 / kSpread);
    for (Eigen::Index i = 1; i < own_ && base_.model == Model::kSpline; ++i) {
        if (i == kStretchSlopes) continue;
        R(own_ + i, 1 + i) = -1.0 / kSpreadOfNeighbours;
        R(own_ + i, 2 + i) = 1.0 / kSpreadOfNeighbours;
    }
    return R;
}

}  // namespace choron
