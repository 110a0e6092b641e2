#include "physics/contact/sprung_hessian.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

namespace choron {
namespace {

constexpr int kMaxGradientSteps = 40;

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

/// The Hessian of springs: a block for each body, and one for each pair that they join.
struct SpringBlocks {
    void add(const TautSpring& taut) {
        const Mount& a = taut.spring->mounts[0];
        const Mount& b = taut.spring->mounts[1];
        RigidStiffness* const first = a.body == Mount::kWorld ? nullptr : &own[a.body];
        RigidStiffness* const second = b.body == Mount::kWorld ? nullptr : &own[b.body];
        RigidStiffness* const both =
            first != nullptr && second != nullptr ? &between(a.body, b.body) : nullptr;
        const double across =
            taut.spring->tangent(taut.reaction, [&](const Vec4& along, double more) {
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

    /// A pair's springs nearly always come together, and a second block for it does no harm.
    RigidStiffness& between(int a, int b) {
        if (shared.empty() || shared.back().first != std::pair(a, b))
            shared.emplace_back(std::pair(a, b), RigidStiffness());
        return shared.back().second;
    }

    std::vector<RigidStiffness> own;
    std::vector<std::pair<std::pair<int, int>, RigidStiffness>> shared;
};

}  // namespace

Motions each_times(std::span<const Mat10> blocks, const Motions& motions) {
    Motions result(10, motions.cols());
    for (int i = 0; i < result.cols(); ++i) result.col(i) = blocks[i].lazyProduct(motions.col(i));
    return result;
}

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

// By conjugate gradients, on top of each body's own block. Those blocks times the direction follow
// from the residuals, so they need no product.
Motions solve_linearised(std::vector<Mat10> inertias, std::span<const TautSpring> springs,
                         Motions load) {
    SpringBlocks blocks{std::vector<RigidStiffness>(inertias.size())};
    for (const TautSpring& spring : springs) blocks.add(spring);
    if (inertias.size() == 1) return (inertias[0] + blocks.own[0].sum()).ldlt().solve(Vec10(load));

    std::vector<Mat10> inverses = std::move(inertias);
    for (std::size_t i = 0; i < inverses.size(); ++i)
        inverses[i] = inverse_of(inverses[i] + blocks.own[i].sum());
    std::vector<std::pair<std::pair<int, int>, Mat10>> couplings;
    couplings.reserve(blocks.shared.size());
    for (const auto& [pair, stiffness] : blocks.shared)
        couplings.emplace_back(pair, stiffness.sum());

    Motions answer = Motions::Zero(10, load.cols());
    Motions direction = each_times(inverses, load);
    Motions own_part = load;
    Motions response(10, load.cols());
    double error = load.cwiseProduct(direction).sum();
    const double enough = 1e-5 * error;
    for (int step = 0; step < kMaxGradientSteps && error > enough; ++step) {
        response = own_part;
        for (const auto& [pair, K] : couplings) {
            response.col(pair.first) += K.lazyProduct(direction.col(pair.second));
            response.col(pair.second) += K.transpose().lazyProduct(direction.col(pair.first));
        }
        const double length = error / response.cwiseProduct(direction).sum();
        answer += length * direction;
        load -= length * response;
        const Motions next = each_times(inverses, load);
        const double before = std::exchange(error, load.cwiseProduct(next).sum());
        direction = next + error / before * direction;
        own_part = load + error / before * own_part;
    }
    return answer;
}

}  // namespace choron
