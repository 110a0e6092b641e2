#include "physics/contact/sprung_bodies.h"

#include <algorithm>
#include <utility>

#include "physics/contact/sprung_hessian.h"

namespace choron {
namespace {

/// Grips follow the pushes for so many Newton steps. They could chase each other for ever, so they
/// are then held for the rest.
constexpr int kGrippingSteps = 6;
constexpr int kMaxNewtonSteps = 16;
constexpr int kMaxHalvings = 20;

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
        const Motions momentum = momenta(q_);
        Motions downhill = loads_ - momentum;
        std::vector<TautSpring> taut;
        taut.reserve(springs_.size());
        double spring_energy = 0.0;
        for_each_stretch(q_, [&](MountedSpring& spring, const Vec4& moved) {
            if (updates_grips) spring.set_grip(spring.push(moved));
            const Spring::Reaction reaction = spring.react(moved);
            if (reaction.push == 0.0 && reaction.slip == 0.0) return;
            apply(spring, spring.force(reaction), downhill);
            taut.push_back({&spring, reaction});
            spring_energy += reaction.energy;
        });

        Motions step = solve_linearised(inertias_, taut, downhill);
        const auto gain = [&] { return downhill.cwiseProduct(step).sum(); };
        const double before = rigid_energy(q_) + spring_energy;
        const bool is_last = gain() <= 1e-8 * (spring_energy + q_.cwiseProduct(momentum).sum());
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
