#include "physics/contact/sprung_bodies.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <map>
#include <utility>

namespace choron {
namespace {

/// Grips follow the pushes for so many Newton steps. They could chase each other for ever, so they
/// are then held for the rest.
constexpr int kGrippingSteps = 6;
constexpr int kMaxNewtonSteps = 16;
constexpr int kMaxHalvings = 20;
constexpr int kMaxGradientSteps = 40;

/// A rigid motion, or a load, for each body.
using Motions = Eigen::Matrix<double, 10, Eigen::Dynamic>;

Motions each_times(std::span<const Mat10> blocks, const Motions& motions) {
    Motions result(10, motions.cols());
    for (int i = 0; i < result.cols(); ++i) result.col(i) = blocks[i].lazyProduct(motions.col(i));
    return result;
}

/// Of a positive definite matrix, which needs no pivoting.
Mat10 inverse_of(Mat10 A) {
    for (int k = 0; k < 10; ++k) {
        const double pivot = 1.0 / A(k, k);
        const Vec10 column = A.col(k);
        A -= (pivot * column).lazyProduct(column.transpose());
        A.col(k) = pivot * column;
        A.row(k) = pivot * column;
        A(k, k) = -pivot;
    }
    return -A;
}

/// The sum of J(a)^T K J(b) over springs, where K is the derivative of minus the force by the
/// stretch. Each K is a multiple of the identity, which needs only moments, but for a normal and a
/// direction of sliding.
class RigidStiffness {
public:
    void add_across(const Vec4& a, const Vec4& b, double stiffness) {
        weight_ += stiffness;
        row_moment_ += stiffness * a;
        column_moment_ += stiffness * b;
        second_moment_.noalias() += stiffness * b * a.transpose();
    }

    void add_along(const Vec10& a, const Vec10& b, double stiffness) {
        directed_ += (stiffness * a).lazyProduct(b.transpose());
    }

    Mat10 sum() const {
        Mat10 K = directed_;
        K.diagonal().head<4>().array() += weight_;
        K.topRightCorner<4, 6>() += rigid_jacobian(column_moment_).rightCols<6>();
        K.bottomLeftCorner<6, 4>() += rigid_jacobian(row_moment_).rightCols<6>().transpose();
        K.bottomRightCorner<6, 6>() += inertia_tensor(second_moment_);
        return K;
    }

private:
    double weight_ = 0.0;
    Vec4 row_moment_ = Vec4::Zero();
    Vec4 column_moment_ = Vec4::Zero();
    Mat4 second_moment_ = Mat4::Zero();
    Mat10 directed_ = Mat10::Zero();
};

/// The Hessian of sprung bodies: a block for each, and one for each pair that springs join.
class SprungHessian {
public:
    explicit SprungHessian(std::size_t bodies) : own_(bodies) {}

    void add(const MountedSpring& spring, const Spring::Reaction& reaction) {
        const Mount& a = spring.mounts[0];
        const Mount& b = spring.mounts[1];
        RigidStiffness* const first = a.body == Mount::kWorld ? nullptr : &own_[a.body];
        RigidStiffness* const second = b.body == Mount::kWorld ? nullptr : &own_[b.body];
        RigidStiffness* const both =
            first != nullptr && second != nullptr ? &shared_[{a.body, b.body}] : nullptr;
        const double across = spring.tangent(reaction, [&](const Vec4& along, double more) {
            if (more == 0.0) return;
            const Vec10 on_first = wrench(a.arm, along);
            const Vec10 on_second = wrench(b.arm, along);
            if (first != nullptr) first->add_along(on_first, on_first, more);
            if (second != nullptr) second->add_along(on_second, on_second, more);
            if (both != nullptr) both->add_along(on_first, on_second, -more);
        });
        if (first != nullptr) first->add_across(a.arm, a.arm, across);
        if (second != nullptr) second->add_across(b.arm, b.arm, across);
        if (both != nullptr) both->add_across(a.arm, b.arm, -across);
    }

    /// By conjugate gradients, on top of each body's own block.
    Motions solve(std::span<const Mat10> inertias, Motions residual) const {
        std::vector<Mat10> blocks(own_.size());
        for (std::size_t i = 0; i < own_.size(); ++i) blocks[i] = inertias[i] + own_[i].sum();
        if (blocks.size() == 1) return blocks[0].ldlt().solve(Vec10(residual));

        std::vector<Mat10> inverses(blocks.size());
        std::ranges::transform(blocks, inverses.begin(), inverse_of);
        Motions direction = each_times(inverses, residual);
        std::vector<std::pair<std::pair<int, int>, Mat10>> couplings;
        couplings.reserve(shared_.size());
        for (const auto& [pair, stiffness] : shared_) couplings.emplace_back(pair, stiffness.sum());

        Motions answer = Motions::Zero(10, residual.cols());
        double error = residual.cwiseProduct(direction).sum();
        const double enough = 1e-5 * error;
        for (int step = 0; step < kMaxGradientSteps && error > enough; ++step) {
            Motions load = each_times(blocks, direction);
            for (const auto& [pair, K] : couplings) {
                load.col(pair.first) += K.lazyProduct(direction.col(pair.second));
                load.col(pair.second) += K.transpose().lazyProduct(direction.col(pair.first));
            }
            const double length = error / load.cwiseProduct(direction).sum();
            answer += length * direction;
            residual -= length * load;
            const Motions next = each_times(inverses, residual);
            const double before = std::exchange(error, residual.cwiseProduct(next).sum());
            direction = next + error / before * direction;
        }
        return answer;
    }

private:
    std::vector<RigidStiffness> own_;
    std::map<std::pair<int, int>, RigidStiffness> shared_;
};

/// Rigid bodies on springs. With the grips held fixed their energy is convex in the rigid motions
/// q, so Newton's method with a line search finds the minimum. The grips follow the pushes from one
/// Newton step to the next, which makes the friction Coulomb's.
class SprungBodies {
public:
    SprungBodies(std::vector<MountedSpring> springs, std::span<const RigidResponse> bodies)
        : springs_(std::move(springs)),
          bodies_(bodies),
          inertias_(bodies.size()),
          loads_(10, std::ssize(bodies)),
          q_(10, std::ssize(bodies)) {
        for (int i = 0; i < q_.cols(); ++i) {
            inertias_[i] = inverse_of(bodies[i].compliance);
            loads_.col(i) = bodies[i].load;
            q_.col(i) = bodies[i].compliance * bodies[i].load;
        }
        for (const MountedSpring& spring : springs_) apply(spring, -spring.link->force, loads_);
    }

    /// Returns false once there is nothing left to gain.
    bool newton_step(bool updates_grips) {
        Motions downhill = loads_ - momenta(q_);
        SprungHessian hessian(inertias_.size());
        double spring_energy = 0.0;
        for_each_stretch(q_, [&](MountedSpring& spring, const Vec4& moved) {
            if (updates_grips) spring.set_grip(spring.push(moved));
            const Spring::Reaction reaction = spring.react(moved);
            if (reaction.push == 0.0 && reaction.slip == 0.0) return;
            apply(spring, spring.force(reaction), downhill);
            hessian.add(spring, reaction);
            spring_energy += reaction.energy;
        });

        Motions step = hessian.solve(inertias_, downhill);
        const auto gain = [&] { return downhill.cwiseProduct(step).sum(); };
        const double before = rigid_energy(q_) + spring_energy;
        const bool is_last = gain() <= 1e-8 * (spring_energy + q_.cwiseProduct(momenta(q_)).sum());
        for (int i = 0; i < kMaxHalvings && !is_last; ++i, step /= 2.0) {
            if (energy(q_ + step) <= before - 0.25 * gain()) break;
        }
        q_ += step;
        return !is_last;
    }

    Points forces() {
        Points result(4, std::ssize(springs_));
        Eigen::Index column = 0;
        for_each_stretch(q_, [&](const Spring& spring, const Vec4& moved) {
            result.col(column++) = spring.force(spring.react(moved));
        });
        return result;
    }

    /// Short of the minimum, stiff springs give wild forces. This goes from the old ones towards
    /// them only as far as that helps.
    Points safe_forces() {
        Points change = forces();
        Motions before = loads_;
        Motions more = Motions::Zero(10, q_.cols());
        for (int i = 0; i < change.cols(); ++i) {
            change.col(i) -= springs_[i].link->force;
            apply(springs_[i], springs_[i].link->force, before);
            apply(springs_[i], change.col(i), more);
        }
        double slope = 0.0;
        double curvature = 0.0;
        for (int i = 0; i < q_.cols(); ++i) {
            const Vec10 answer = bodies_[i].compliance * more.col(i);
            slope += answer.dot(before.col(i));
            curvature += answer.dot(more.col(i));
        }
        for (int i = 0; i < change.cols(); ++i) {
            const Spring& spring = springs_[i];
            slope += change.col(i).dot(spring.offset + spring.link->force / spring.stiffness);
            curvature += change.col(i).squaredNorm() / spring.stiffness;
        }
        change *= curvature > 0.0 ? std::clamp(-slope / curvature, 0.0, 1.0) : 0.0;
        for (int i = 0; i < change.cols(); ++i) change.col(i) += springs_[i].link->force;
        return change;
    }

private:
    static void apply(const MountedSpring& spring, const Vec4& force, Motions& loads) {
        const auto& [first, second] = spring.mounts;
        if (first.body != Mount::kWorld) loads.col(first.body) += wrench(first.arm, force);
        if (second.body != Mount::kWorld) loads.col(second.body) -= wrench(second.arm, force);
    }

    /// Visits each spring, with how far these motions stretch it.
    template <class Visit>
    void for_each_stretch(const Motions& q, Visit visit) {
        std::vector<Mat4> turns(q.cols());
        for (int i = 0; i < q.cols(); ++i) turns[i] = spin_matrix(q.col(i).tail<6>());
        const auto moved = [&](const Mount& mount) -> Vec4 {
            if (mount.body == Mount::kWorld) return Vec4::Zero();
            return q.col(mount.body).head<4>() + turns[mount.body] * mount.arm;
        };
        for (MountedSpring& spring : springs_)
            visit(spring, Vec4(moved(spring.mounts[0]) - moved(spring.mounts[1])));
    }

    Motions momenta(const Motions& q) const { return each_times(inertias_, q); }

    double rigid_energy(const Motions& q) const {
        return q.cwiseProduct(0.5 * momenta(q) - loads_).sum();
    }

    double energy(const Motions& q) {
        double sum = rigid_energy(q);
        for_each_stretch(
            q, [&](const Spring& spring, const Vec4& moved) { sum += spring.react(moved).energy; });
        return sum;
    }

    std::vector<MountedSpring> springs_;
    std::span<const RigidResponse> bodies_;
    std::vector<Mat10> inertias_;
    Motions loads_;  ///< without the springs' forces
    Motions q_;
};

}  // namespace

Points solve_springs(std::vector<MountedSpring> springs, std::span<const RigidResponse> bodies) {
    SprungBodies system(std::move(springs), bodies);
    for (int i = 0; i < kMaxNewtonSteps; ++i) {
        if (!system.newton_step(i < kGrippingSteps)) return system.forces();
    }
    return system.safe_forces();
}

}  // namespace choron
