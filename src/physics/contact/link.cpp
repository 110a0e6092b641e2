#include "physics/contact/link.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <vector>

#include "physics/contact/spring.h"

namespace choron {
namespace {

constexpr int kMaxNewtonSteps = 16;
constexpr int kMaxHalvings = 20;

/// One that is fixed to a rigid body.
struct MountedSpring : Spring {
    Vec4 arm;
};

/// The sum of J^T K J over springs, where K is the derivative of minus the force by the stretch.
/// Each K is a multiple of the identity, which needs only moments, but for a normal and a direction
/// of sliding.
class RigidStiffness {
public:
    void add(const MountedSpring& spring, const Spring::Reaction& reaction) {
        const double across = spring.tangent(
            reaction, [&](const Vec4& along, double more) { add_along(spring.arm, along, more); });
        weight_ += across;
        first_moment_ += across * spring.arm;
        second_moment_.noalias() += across * spring.arm * spring.arm.transpose();
    }

    Mat10 sum() const {
        Mat10 K = directed_;
        const Eigen::Matrix<double, 4, 6> coupling = rigid_jacobian(first_moment_).rightCols<6>();
        K.diagonal().head<4>().array() += weight_;
        K.topRightCorner<4, 6>() += coupling;
        K.bottomLeftCorner<6, 4>() += coupling.transpose();
        K.bottomRightCorner<6, 6>() += inertia_tensor(second_moment_);
        return K;
    }

private:
    void add_along(const Vec4& arm, const Vec4& direction, double stiffness) {
        if (stiffness == 0.0) return;
        const Vec10 load = wrench(arm, direction);
        directed_ += (stiffness * load).lazyProduct(load.transpose());
    }

    double weight_ = 0.0;
    Vec4 first_moment_ = Vec4::Zero();
    Mat4 second_moment_ = Mat4::Zero();
    Mat10 directed_ = Mat10::Zero();
};

/// A rigid body on springs. With the grips held fixed its energy is convex in the rigid motion q,
/// so Newton's method with a line search finds the minimum. The grips follow the pushes from one
/// Newton step to the next, which makes the friction Coulomb's.
class SprungBody {
public:
    SprungBody(std::span<const Link> links, const Points& x, const RigidResponse& rigid,
               double softness)
        : inertia_(rigid.compliance.ldlt().solve(Mat10::Identity())), load_(rigid.load) {
        springs_.reserve(links.size());
        for (const Link& link : links) {
            const Vec4 position = link.point.at(x);
            springs_.push_back({{link, position, softness * link.dimple}, position - rigid.centre});
            load_ -= wrench(springs_.back().arm, link.force);
        }
        q_ = rigid.compliance * rigid.load;
    }

    /// Returns false once there is nothing left to gain.
    bool newton_step() {
        update_grips();
        Vec10 gradient = inertia_ * q_ - load_;
        RigidStiffness stiffness;
        double spring_energy = 0.0;
        for_each_reaction(q_, [&](const MountedSpring& spring, const Spring::Reaction& reaction) {
            if (reaction.push == 0.0 && reaction.slip == 0.0) return;
            gradient -= wrench(spring.arm, spring.force(reaction));
            stiffness.add(spring, reaction);
            spring_energy += reaction.energy;
        });

        Vec10 step = -Mat10(inertia_ + stiffness.sum()).ldlt().solve(gradient);
        const double before = rigid_energy(q_) + spring_energy;
        const bool is_last = -gradient.dot(step) <= 1e-9 * (spring_energy + q_.dot(inertia_ * q_));
        for (int i = 0; i < kMaxHalvings && !is_last; ++i, step /= 2.0) {
            if (energy(q_ + step) <= before + 0.25 * gradient.dot(step)) break;
        }
        q_ += step;
        return !is_last;
    }

    Points forces() {
        update_grips();
        Points result(4, std::ssize(springs_));
        Eigen::Index column = 0;
        for_each_reaction(q_, [&](const MountedSpring& spring, const Spring::Reaction& reaction) {
            result.col(column++) = spring.force(reaction);
        });
        return result;
    }

private:
    template <class Visit>
    void for_each_reaction(const Vec10& q, Visit visit) {
        const Mat4 W = spin_matrix(q.tail<6>());
        for (MountedSpring& spring : springs_)
            visit(spring, spring.react(q.head<4>() + W * spring.arm));
    }

    void update_grips() {
        for_each_reaction(q_, [](Spring& spring, const Spring::Reaction& reaction) {
            spring.set_grip(reaction.push);
        });
    }

    double rigid_energy(const Vec10& q) const { return q.dot(0.5 * inertia_ * q - load_); }

    double energy(const Vec10& q) {
        double sum = rigid_energy(q);
        for_each_reaction(q, [&](const Spring&, const Spring::Reaction& r) { sum += r.energy; });
        return sum;
    }

    std::vector<MountedSpring> springs_;
    Mat10 inertia_;
    Vec10 load_;  ///< without the links' forces
    Vec10 q_;
};

}  // namespace

Points solve_links(std::span<const Link> links, const Points& x, const RigidResponse& rigid,
                   double softness) {
    SprungBody body(links, x, rigid, softness);
    for (int i = 0; i < kMaxNewtonSteps; ++i) {
        if (!body.newton_step()) break;
    }
    return body.forces();
}

}  // namespace choron
