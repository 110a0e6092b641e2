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

    static constexpr double kTiny = std::numeric_limits<double>::min();
};

/// The sum of J^T K J over springs, where K is the derivative of minus the force by the stretch.
/// Each K is a multiple of the identity, which needs only moments, but for a normal and a direction
/// of sliding.
class RigidStiffness {
public:
    void add(const Spring& spring, const Spring::Reaction& reaction) {
        const double across = spring.stiffness * reaction.slip;
        weight_ += across;
        first_moment_ += across * spring.arm;
        second_moment_.noalias() += across * spring.arm * spring.arm.transpose();
        add_along(spring.arm, spring.link->normal,
                  (reaction.push > 0.0 ? spring.stiffness : 0.0) - across);
        if (reaction.slip < 1.0) add_along(spring.arm, reaction.hold.normalized(), -across);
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
            const double dimple = softness * link.dimple;
            springs_.push_back({&link, position - rigid.centre,
                                position - dimple * link.force - link.anchor,
                                1.0 / (dimple + link.give)});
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
        for_each_reaction(q_, [&](const Spring& spring, const Spring::Reaction& reaction) {
            if (reaction.push == 0.0 && reaction.slip == 0.0) return;
            gradient -= wrench(spring.arm, reaction.push * spring.link->normal + reaction.hold);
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
