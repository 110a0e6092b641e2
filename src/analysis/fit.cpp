#include "analysis/fit.h"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <set>

#include "analysis/unknowns.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"

namespace choron {
namespace {

/// Each curve is simulated at this many depths, however many readings it has.
constexpr int kSimulatedDepths = 12;

/// Residuals are counted in this part of a reading, which is what weighs them against the prior.
constexpr double kUsualNoise = 0.01;

constexpr int kMostFitIterations = 25;

/// After so many of them, the fit is as good as the simulations' smoothness allows.
constexpr int kMostRejectedSteps = 4;

/// The first guess scales forces that were found with a young of 1, and cannot scale them further.
constexpr double kWidestScaling = 1e15;

constexpr double kWorstMisfit = 0.15;
constexpr double kWorstYoungError = 0.2;
constexpr double kWorstPoissonError = 0.05;

/// A number that was measured.
struct Observation {
    std::size_t curve;
    double depth;
    bool is_bulge;
    double value;
    double scale;  ///< what its residual is relative to
};

double deepest_of(const PokeCurve& curve) {
    return std::ranges::max(curve.readings, {}, &PokeReading::depth).depth;
}

// A reading near zero is not trusted to be more exact than a small part of its curve's largest.
std::vector<Observation> data_of(const std::vector<PokeCurve>& curves, bool with_bulges) {
    std::vector<Observation> data;
    for (std::size_t i = 0; i < curves.size(); ++i) {
        double force_floor = 0.0;
        double bulge_floor = 1e-3 * deepest_of(curves[i]);
        for (const auto& [depth, force, bulge] : curves[i].readings) {
            force_floor = std::max(force_floor, 0.05 * force);
            bulge_floor = std::max(bulge_floor, 0.1 * std::abs(bulge.value_or(0.0)));
        }
        if (force_floor == 0.0)
            throw Error(fmt::format("the ball of radius {} m meets no force", curves[i].radius));
        for (const auto& [depth, force, bulge] : curves[i].readings) {
            data.push_back({i, depth, false, force, std::max(force, force_floor)});
            if (bulge && with_bulges)
                data.push_back({i, depth, true, *bulge, std::max(std::abs(*bulge), bulge_floor)});
        }
    }
    return data;
}

/// A simulated curve between its readings, and past them if the sample gave way. Both force and
/// bulge start as the depth's square.
class SmoothCurve {
public:
    explicit SmoothCurve(const PokeCurve& curve) {
        SplinePoints forces;
        SplinePoints bulges;
        const double deepest = deepest_ = deepest_of(curve);
        for (const auto& [depth, force, bulge] : curve.readings) {
            forces.push_back({depth / deepest, force / square(depth)});
            bulges.push_back({depth / deepest, bulge.value_or(0.0) / square(depth)});
        }
        forces_ = Spline(forces);
        bulges_ = Spline(bulges);
    }

    double at(const Observation& observation) const {
        return square(observation.depth) *
               (observation.is_bulge ? bulges_ : forces_)(observation.depth / deepest_);
    }

private:
    double deepest_;
    Spline forces_;
    Spline bulges_;
};

/// Some values of the unknowns, with their residuals, and the derivatives of those.
struct FitIterate {
    Eigen::VectorXd p;
    Eigen::VectorXd residuals;
    Eigen::MatrixXd jacobian;
    double cost = std::numeric_limits<double>::infinity();  ///< as it stays if there is no curve
    bool gives_way = false;
};

class Fitting {
public:
    Fitting(const std::vector<PokeCurve>& curves, const Material& base,
            const std::function<void()>& tick)
        : curves_(curves),
          data_(data_of(curves, base.model != Model::kArap)),
          unknowns_(base),
          prior_(unknowns_.prior().transpose() * unknowns_.prior()),
          tick_(tick),
          name_(name_of(base.model, kModelNames)) {}

    /// Returns the fit, and its cost.
    std::pair<Fit, double> run() const {
        require_enough_data();
        FitIterate best = first_guess();
        double damping = 1.0;
        int rejected_steps = 0;
        for (int iteration = 0; iteration < kMostFitIterations; ++iteration) {
            const Eigen::VectorXd descent =
                -best.jacobian.transpose() * best.residuals - prior_ * best.p;
            Eigen::MatrixXd H = gauss_newton_hessian(best);
            H.diagonal().array() += damping;
            Eigen::VectorXd step = H.ldlt().solve(descent);

            // A fall of 1 in the cost is one standard error, if the noise is as usual.
            if (rejected_steps == kMostRejectedSteps ||
                step.dot(descent) < 0.05 * std::max(1.0, variance(best)))
                return {report(best), best.cost};
            step /= std::max(1.0, step.cwiseAbs().maxCoeff());
            FitIterate next = evaluate(best.p + step);
            damping =
                next.cost < best.cost ? damping / 5.0 : 10.0 * std::max(damping, variance(best));
            if (next.cost < best.cost) {
                best = std::move(next);
            } else {
                ++rejected_steps;
            }
        }
        throw Error(fmt::format(
            "the fit of {} did not converge in {} iterations; try another model, such as spline",
            name_, kMostFitIterations));
    }

private:
    void require_enough_data() const {
        std::size_t depths = 0;
        for (const PokeCurve& curve : curves_) {
            std::set<double> own;
            for (const PokeReading& reading : curve.readings) own.insert(reading.depth);
            depths += own.size();
        }
        const auto needed = static_cast<std::size_t>(unknowns_.size()) + 3;
        if (depths >= needed) return;
        throw Error(fmt::format(
            "too little data: {} needs readings at {} different depths or more, and there are {}",
            name_, needed, depths));
    }

    FitIterate evaluate(const Eigen::VectorXd& p) const {
        constexpr double kNudge = 1e-6;
        tick_();
        std::vector<Material> materials{unknowns_.material(p)};
        if (materials[0].model == Model::kSpline && spline_fault(materials[0])) return {};
        for (Eigen::Index k = 0; k < p.size(); ++k)
            materials.push_back(
                unknowns_.material(p + kNudge * Eigen::VectorXd::Unit(p.size(), k)));

        std::vector<std::vector<SmoothCurve>> smooth(curves_.size());
        std::atomic<bool> gives_way = false;
        parallel_for(curves_.size(), [&](std::size_t i) {
            const PokeCurve& given = curves_[i];
            for (const PokeCurve& curve :
                 poke(materials, given.sample, given.radius, deepest_of(given), kSimulatedDepths)) {
                if (curve.readings.size() >= 3) smooth[i].emplace_back(curve);
                if (curve.readings.size() < kSimulatedDepths) gives_way = true;
            }
        });
        if (std::ranges::any_of(smooth, &std::vector<SmoothCurve>::empty)) return {};

        Eigen::MatrixXd residuals(data_.size(), materials.size());
        for (Eigen::Index row = 0; row < residuals.rows(); ++row) {
            const Observation& observation = data_[row];
            for (Eigen::Index k = 0; k < residuals.cols(); ++k)
                residuals(row, k) =
                    (smooth[observation.curve][k].at(observation) - observation.value) /
                    (kUsualNoise * observation.scale);
        }
        return {p, residuals.col(0),
                (residuals.rightCols(p.size()).colwise() - residuals.col(0)) / kNudge,
                residuals.col(0).squaredNorm() + p.dot(prior_ * p), gives_way};
    }

    /// Forces are in proportion to young, so one simulation finds the best for each poisson.
    FitIterate first_guess() const {
        for (const double poisson : {0.25, 0.32, 0.0}) {
            const FitIterate unit = evaluate(unknowns_.guess(1.0, poisson));
            if (!std::isfinite(unit.cost)) continue;
            double measured = 0.0;
            double simulated = 0.0;
            for (int row = 0; row < std::ssize(data_); ++row) {
                if (data_[row].is_bulge) continue;
                measured += std::abs(data_[row].value) / data_[row].scale;
                simulated +=
                    kUsualNoise * unit.residuals[row] + data_[row].value / data_[row].scale;
            }
            const double young = measured / simulated;
            if (young < kWidestScaling && young > 1.0 / kWidestScaling)
                return evaluate(unknowns_.guess(young, poisson));
            throw Error("no material gives such forces; check the units and the sample's size");
        }
        throw Error(
            fmt::format("the fit cannot start: a sample of {} gives way under pokes this deep; try "
                        "another model, such as spline",
                        name_));
    }

    Eigen::MatrixXd gauss_newton_hessian(const FitIterate& at) const {
        return at.jacobian.transpose() * at.jacobian + prior_;
    }

    double variance(const FitIterate& at) const {
        return at.residuals.squaredNorm() / static_cast<double>(at.residuals.size() - at.p.size());
    }

    std::optional<double> misfit(const FitIterate& at, bool of_bulges) const {
        double sum = 0.0;
        int count = 0;
        for (int row = 0; row < std::ssize(data_); ++row) {
            if (data_[row].is_bulge != of_bulges) continue;
            sum += square(kUsualNoise * at.residuals[row]);
            ++count;
        }
        return count == 0 ? std::nullopt : std::optional(std::sqrt(sum / count));
    }

    Fit report(const FitIterate& best) const {
        const Material material = unknowns_.material(best.p);
        Eigen::MatrixXd H = gauss_newton_hessian(best);
        H.diagonal().array() += 1e-6;
        const Eigen::VectorXd errors = (variance(best) * H.inverse().diagonal()).cwiseSqrt();
        return {material,
                material.young * errors[0],
                errors.size() > 1 ? (1.0 / 3.0 - material.poisson) * errors[1] : 0.0,
                misfit(best, false).value_or(0.0),
                misfit(best, true),
                static_cast<int>(std::ranges::count(data_, false, &Observation::is_bulge)),
                best.gives_way};
    }

    const std::vector<PokeCurve>& curves_;
    std::vector<Observation> data_;
    Unknowns unknowns_;
    Eigen::MatrixXd prior_;
    const std::function<void()>& tick_;
    std::string_view name_;
};

/// `hill` is tried with each of its measures of strain.
Fit best_fit(const std::vector<PokeCurve>& curves, Model model, const std::function<void()>& tick) {
    auto best = Fitting(curves, {.model = model}, tick).run();
    for (std::size_t i = 1; i < kStrainMeasureNames.size() && model == Model::kHill; ++i) {
        try {
            const Material base{.model = model,
                                .parameters = {.strain = static_cast<StrainMeasure>(i)}};
            auto other = Fitting(curves, base, tick).run();
            if (other.second < best.second) best = std::move(other);
        } catch (const Error&) {
            tick();  // that measure cannot give these pokes, unless it was the tick that threw
        }
    }
    return best.first;
}

}  // namespace

Fit fit_material(const std::vector<PokeCurve>& curves, Model model,
                 const std::function<void()>& tick) {
    const Fit fit = best_fit(curves, model, tick);
    if (!(fit.force_misfit <= kWorstMisfit)) {
        throw Error(
            fmt::format("the fit did not converge on the data: at best {} misses the forces by "
                        "{:.0f}%; check the units and the sample's size{}",
                        name_of(model, kModelNames), 100.0 * fit.force_misfit,
                        model == Model::kSpline ? "" : ", or try the model spline"));
    }
    if (!(fit.young_error <= kWorstYoungError * fit.material.young) ||
        !(fit.poisson_error <= kWorstPoissonError)) {
        throw Error(
            fmt::format("too little data: it leaves young uncertain by {:.0f}% and poisson by "
                        "{:.2f}; add bulges, or pokes by balls of other sizes",
                        100.0 * fit.young_error / fit.material.young, fit.poisson_error));
    }
    return fit;
}

}  // namespace choron
