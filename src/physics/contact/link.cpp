#include "physics/contact/link.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <limits>
#include <vector>

namespace choron {
namespace {

constexpr int kMaxNewtonSteps = 16;
constexpr int kMaxHalvings = 20;

/// A link in series with its dimple. The two are one spring, between the anchor and where the
/// point would be with no dimple.
struct Spring {
    const Link* link;
    Vec4 arm;
    Vec4 offset;  ///< from the anchor, before the piece moves as a whole
    double stiffness;
    double grip = std::numeric_limits<double>::infinity();  ///< the most force across the normal

    struct Reaction {
        double energy;
        double push;  ///< along the normal
        Vec4 hold;    ///< across it
        double slip;  ///< the grip over the force that sticking would need, or 1 if it sticks
    };

    Reaction react(const Vec4& moved) const {
        const Vec4 stretch = offset + moved;
        const double height = link->normal.dot(stretch);
        const Vec4 across = stretch - height * link->normal;
        const double push = stiffness * std::max(0.0, -height);
        const double needed = stiffness * across.norm();
        const double held = std::min(needed, grip);
        const double slip = needed < grip ? 1.0 : grip / std::max(needed, kTiny);
        return {(0.5 * push * push + held * (needed - 0.5 * held)) / stiffness, push,
                -slip * stiffness * across, slip};
    }

    /// The derivative of minus the force by the stretch.
    Mat4 tangent(const Reaction& reaction) const {
        const Mat4 along_normal = link->normal * link->normal.transpose();
        Mat4 K = reaction.slip * (Mat4::Identity() - along_normal);
        if (reaction.slip < 1.0) {
            const Vec4 sliding = reaction.hold.normalized();
            K -= reaction.slip * sliding * sliding.transpose();
        }
        if (reaction.push > 0.0) K += along_normal;
        return stiffness * K;
    }

    static constexpr double kTiny = std::numeric_limits<double>::min();
};

/// A rigid body on springs. With the grips held fixed its energy is convex in the rigid motion q,
/// so Newton's method with a line search finds the minimum. The grips follow the pushes from one
/// Newton step to the next, which makes the friction Coulomb's.
class SprungBody {
public:
    SprungBody(std::span<const Link> links, const Points& x, const RigidResponse& rigid,
               double softness)
        : inertia_(rigid.compliance.ldlt().solve(Mat10::Identity())), load_(rigid.load) {
        for (const Link& link : links) {
            const Vec4 position = link.point->at(x);
            const double dimple = softness * link.dimple;
            springs_.push_back({&link, position - rigid.centre,
                                position - dimple * link.force - link.anchor,
                                1.0 / (dimple + link.give)});
            load_ -= rigid_jacobian(springs_.back().arm).transpose() * link.force;
        }
        q_ = rigid.compliance * rigid.load;
    }

    /// Returns false once there is nothing left to gain.
    bool newton_step() {
        update_grips();
        Vec10 gradient = inertia_ * q_ - load_;
        Mat10 hessian = inertia_;
        double spring_energy = 0.0;
        for_each_reaction(q_, [&](const Spring& spring, const Spring::Reaction& reaction) {
            if (reaction.push == 0.0 && reaction.slip == 0.0) return;
            const Eigen::Matrix<double, 4, 10> J = rigid_jacobian(spring.arm);
            const Vec4 force = reaction.push * spring.link->normal + reaction.hold;
            gradient -= J.transpose() * force;
            hessian += J.transpose().lazyProduct(spring.tangent(reaction).lazyProduct(J).eval());
            spring_energy += reaction.energy;
        });

        Vec10 step = -hessian.ldlt().solve(gradient);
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
        for_each_reaction(q_, [&](const Spring& spring, const Spring::Reaction& reaction) {
            result.col(column++) = reaction.push * spring.link->normal + reaction.hold;
        });
        return result;
    }

private:
    template <class Visit>
    void for_each_reaction(const Vec10& q, Visit visit) {
        const Mat4 W = spin_matrix(q.tail<6>());
        for (Spring& spring : springs_) visit(spring, spring.react(q.head<4>() + W * spring.arm));
    }

    void update_grips() {
        for_each_reaction(q_, [](Spring& spring, const Spring::Reaction& reaction) {
            if (!spring.link->normal.isZero()) spring.grip = spring.link->friction * reaction.push;
        });
    }

    double rigid_energy(const Vec10& q) const { return q.dot(0.5 * inertia_ * q - load_); }

    double energy(const Vec10& q) {
        double sum = rigid_energy(q);
        for_each_reaction(q, [&](const Spring&, const Spring::Reaction& r) { sum += r.energy; });
        return sum;
    }

    std::vector<Spring> springs_;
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
