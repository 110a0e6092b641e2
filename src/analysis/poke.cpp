#include "analysis/poke.h"

#include <fmt/core.h>

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <utility>

namespace choron {
namespace {

/// The ball pushes back by this many Young's moduli for each depth of the whole poke that it is
/// entered by. So it is entered by about a thousandth of the depth.
constexpr double kBallHardness = 300.0;

/// The ball never goes further at once than this part of the way.
constexpr double kLongestStride = 1.0 / 12.0;

/// A sample that is at rest under the ball. It works with the material's Young's modulus as 1.
class Press {
public:
    Press(const Sample& sample, double radius, double deepest, const Material& material)
        : sample_(sample, 1.25 * std::sqrt(radius * deepest)),
          energy_(unit_energy(material)),
          radius_(radius),
          deepest_(deepest),
          rounding_(1e-14 * std::pow(sample.radius, 3) * sample.height),
          u_(Eigen::VectorXd::Zero(sample_.size())),
          rate_(u_) {}

    /// False if the sample gives way.
    bool go_to(double depth) {
        double stride = kLongestStride * deepest_;
        while (depth_ < depth) {
            const double next = depth - depth_ < 1.001 * stride ? depth : depth_ + stride;
            const Eigen::VectorXd before = u_;
            const double start = std::exchange(depth_, next);
            u_ += (next - start) * rate_;
            if (find_equilibrium() && !sample_.is_inverted(u_)) {
                rate_ = (u_ - before) / (next - start);
                continue;
            }
            u_ = before;
            depth_ = start;
            stride /= 3.0;
            if (stride < 0.1 * kLongestStride * deepest_) return false;
        }
        sample_.evaluate(energy_, u_, elastic_gradient_);
        return true;
    }

    /// One step of Newton's method takes the sample to rest in a material that is nearly its own.
    PokeReading read(const Material& material) const {
        Eigen::VectorXd gradient;
        sample_.evaluate(unit_energy(material), u_, gradient);
        const Eigen::VectorXd u = u_ - factor_.solve(gradient - elastic_gradient_);
        double force = 0.0;
        for_each_contact(u, [&](Eigen::Index, const BallContact& contact) {
            force -= contact.force() * contact.normal.y();
        });
        return {depth_, material.young * force, sample_.bulge(u)};
    }

private:
    struct BallContact {
        Eigen::Vector2d normal;
        double overlap;
        double stiffness;

        double force() const { return stiffness * overlap; }
    };

    static Energy unit_energy(Material material) {
        material.young = 1.0;
        return Energy(material);
    }

    template <class Visit>
    void for_each_contact(const Eigen::VectorXd& u, Visit visit) const {
        for (const auto& [first, r, area] : sample_.top()) {
            const Eigen::Vector2d arm = Eigen::Vector2d(r, depth_ - radius_) + u.segment<2>(first);
            if (arm.norm() >= radius_) continue;
            visit(first, BallContact{arm.normalized(), radius_ - arm.norm(),
                                     kBallHardness * area / deepest_});
        }
    }

    double objective(const Eigen::VectorXd& u, Eigen::VectorXd& gradient) const {
        double energy = sample_.evaluate(energy_, u, gradient);
        for_each_contact(u, [&](Eigen::Index first, const BallContact& contact) {
            energy += contact.force() * contact.overlap / 2.0;
            gradient.segment<2>(first) -= contact.force() * contact.normal;
        });
        return energy;
    }

    bool factor(bool projected) {
        RoundSample::Entries entries = sample_.hessian(energy_, u_, projected);
        for_each_contact(u_, [&](Eigen::Index first, const BallContact& contact) {
            const double sliding = projected ? 0.0 : -contact.force() / (radius_ - contact.overlap);
            const Eigen::Matrix2d K =
                sliding * Eigen::Matrix2d::Identity() +
                (contact.stiffness - sliding) * contact.normal * contact.normal.transpose();
            const int row = static_cast<int>(first);
            entries.insert(
                entries.end(),
                {{row, row, K(0, 0)}, {row + 1, row, K(1, 0)}, {row + 1, row + 1, K(1, 1)}});
        });
        Eigen::SparseMatrix<double> hessian(u_.size(), u_.size());
        hessian.setFromTriplets(entries.begin(), entries.end());
        factor_.compute(hessian);
        return factor_.info() == Eigen::Success;
    }

    /// Newton's method, projected only where it must be.
    bool find_equilibrium() {
        Eigen::VectorXd gradient;
        double energy = objective(u_, gradient);
        for (int iteration = 0; iteration < 40; ++iteration) {
            if (!factor(false) && !factor(true)) return false;
            Eigen::VectorXd move = -factor_.solve(gradient);
            if (move.cwiseAbs().maxCoeff() < 1e-5 * deepest_) {
                u_ += move;
                return true;
            }
            const double before = energy + rounding_;
            for (int halvings = 0; !((energy = objective(u_ + move, gradient)) < before);
                 ++halvings) {
                if (halvings == 20) return false;
                move /= 2.0;
            }
            u_ += move;
        }
        return false;
    }

    RoundSample sample_;
    Energy energy_;
    double radius_;
    double deepest_;
    double rounding_;  ///< of the energy, which hides the last of a shallow dent's fall
    double depth_ = 0.0;
    Eigen::VectorXd u_;
    Eigen::VectorXd rate_;  ///< of u with depth
    Eigen::VectorXd elastic_gradient_;
    Eigen::SimplicialLLT<Eigen::SparseMatrix<double>, Eigen::Lower, Eigen::NaturalOrdering<int>>
        factor_;
};

}  // namespace

std::optional<std::string> poke_fault(const Sample& sample, double radius, double depth) {
    const auto is_near = [](double a, double b, double ratio) {
        return a > 0.0 && a <= ratio * b && b <= ratio * a;
    };
    if (!is_near(sample.radius, sample.height, 20.0))
        return "the sample's radius and height must be positive, and within 20 times each other";
    if (!is_near(radius, sample.radius, 100.0))
        return fmt::format(
            "a ball's radius must be within 100 times the sample's, which is {} m, but it is {} m",
            sample.radius, radius);
    const double deepest = std::min(radius, sample.height / 2.0);
    if (depth <= deepest) return std::nullopt;
    return fmt::format(
        "a depth of {} m is more than the ball's radius or half the sample's height: {} m at most",
        depth, deepest);
}

double safe_poke_depth(const Material& material, const Sample& sample, double radius) {
    constexpr int kTrials = 12;
    const double deepest = std::min(0.48 * radius, 0.24 * sample.height);
    const auto borne =
        std::ssize(poke({&material, 1}, sample, radius, deepest, kTrials)[0].readings);
    return 0.75 * deepest * static_cast<double>(std::max<std::ptrdiff_t>(1, borne)) / kTrials;
}

std::vector<PokeCurve> poke(std::span<const Material> materials, const Sample& sample,
                            double radius, double depth, int count) {
    std::vector<PokeCurve> curves(materials.size(), {sample, radius, {}});
    Press press(sample, radius, depth, materials.front());
    for (int i = 1; i <= count && press.go_to(depth * i / count); ++i) {
        for (std::size_t k = 0; k < materials.size(); ++k)
            curves[k].readings.push_back(press.read(materials[k]));
    }
    return curves;
}

}  // namespace choron
