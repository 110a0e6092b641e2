#include "dynamics/constraint_solver.h"

#include <algorithm>

#include "bodies/tolerances.h"
#include "dynamics/augmented_lagrangian.h"
#include "dynamics/gauss_seidel.h"

namespace choron {
namespace {

/// Newton's method can afford to find which contacts push among so many pairs of rigid pieces.
constexpr int kFewPairs = 40;
constexpr int kSearchingSteps = 32;
constexpr int kPolishingSteps = 4;

/// An island gets as many sweeps as make this many updates, within these bounds.
constexpr int kUpdateBudget = 400;
constexpr int kLeastSweeps = 12;
constexpr int kMostSweeps = 24;

/// Sweeps carry a load through about so many layers in a step.
constexpr int kShallow = 12;

/// The models that each manifold joins. The second may be none.
std::vector<std::array<int, 2>> rigid_pairs(std::span<const ConstraintRow> rows) {
    std::vector<std::array<int, 2>> pairs;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i == 0 || rows[i].manifold != rows[i - 1].manifold) pairs.push_back(rows[i].bodies);
    }
    return pairs;
}

/// Whether sweeps stall on it: on masses that are far apart, on pins, or on a tall stack.
bool is_ill_conditioned(std::span<const RigidModel> models, std::span<const ConstraintRow> rows,
                        std::span<const std::array<int, 2>> pairs) {
    if (masses_differ(models) || std::ranges::any_of(rows, [](const ConstraintRow& row) {
            return row.normal.isZero(0.0);
        })) {
        return true;
    }
    if (models.size() <= kShallow) return false;
    std::vector<int> depths(models.size(), kShallow + 1);
    for (int pass = 0; pass < kShallow; ++pass) {
        for (const auto [a, b] : pairs) {
            depths[a] = std::min(depths[a], b == ConstraintRow::kNoBody ? 1 : depths[b] + 1);
            if (b != ConstraintRow::kNoBody) depths[b] = std::min(depths[b], depths[a] + 1);
        }
    }
    return std::ranges::max(depths) > kShallow;
}

}  // namespace

double RigidModel::boost_under(double load, double heaviest_mass) const {
    if (!(fall > 0.0)) return 1.0;
    return std::max(1.0, std::min(heaviest_mass, load / fall) / (kLargestMassRatio * mass));
}

bool masses_differ(std::span<const RigidModel> models) {
    const auto [lightest, heaviest] = std::ranges::minmax_element(models, {}, &RigidModel::mass);
    return heaviest->mass > kLargestMassRatio * lightest->mass;
}

void solve_constraints(std::span<RigidModel> models, std::span<ConstraintRow> rows,
                       SolverEffort effort) {
    if (rows.empty()) return;
    const std::vector<std::array<int, 2>> pairs = rigid_pairs(rows);
    const auto couplings =
        std::ranges::count_if(pairs, [](auto pair) { return pair[1] != ConstraintRow::kNoBody; });
    const bool is_sparse = couplings <= kFewPairs ||
                           (effort.has_joints && couplings <= kFewPairs + 2 * std::ssize(models)) ||
                           (couplings <= 4 * kFewPairs && 4 * couplings <= 5 * std::ssize(models));
    const int sweeps = std::clamp<int>(kUpdateBudget / std::ssize(rows), kLeastSweeps, kMostSweeps);
    const auto sweep = [&](double share) {
        return relax(models, rows, std::max(2, static_cast<int>(share * sweeps)));
    };
    const double residual = sweep(effort.share);
    if (is_sparse &&
        (!effort.is_crowded || effort.has_joints || is_ill_conditioned(models, rows, pairs))) {
        if (!solve_by_newton(models, rows, {kSearchingSteps, std::max(1.0, residual)}))
            sweep(4.0 * effort.share);
    } else if (effort.share >= 1.0 && residual > kSolverTolerance && residual < kCalmResidual) {
        solve_by_newton(models, rows, {kPolishingSteps, residual});
    }
}

}  // namespace choron
