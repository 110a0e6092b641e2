#include "analysis/round_sample.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "materials/hessian.h"

namespace choron {
namespace {

constexpr int kColumns = 32;
constexpr int kLayers = 10;

/// Gauss's three points in [0, 1], with their weights.
constexpr std::array<std::array<double, 2>, 3> kGauss{
    {{0.1127016653792583, 5.0 / 18}, {0.5, 8.0 / 18}, {0.8872983346207417, 5.0 / 18}}};

/// The parabolas that are 1 at one of 0, 1/2 and 1, and 0 at the others.
Vec3 parabolas(double t) {
    return {(1.0 - t) * (1.0 - 2.0 * t), 4.0 * t * (1.0 - t), t * (2.0 * t - 1.0)};
}

Vec3 parabola_slopes(double t) {
    return {4.0 * t - 3.0, 4.0 - 8.0 * t, 4.0 * t - 1.0};
}

/// Divides a length into parts. The first `even` of them are as long as `first`, or as leaves room
/// for the others, and those then grow by a fixed ratio.
std::vector<double> graded(double length, int parts, int even, double first) {
    std::vector<double> ends(parts + 1);
    for (double ratio = 1.0; ends.back() < length; ratio *= 1.01) {
        for (int i = 1; i <= parts; ++i)
            ends[i] = ends[i - 1] + first * std::pow(ratio, std::max(0, i - even));
    }
    for (double& end : ends) end *= length / ends.back();
    return ends;
}

/// Of a node's first displacement. Nodes count out from the axis, and up from the table.
int first_row(int out, int up) {
    return up == 0 ? -2 : 2 * (out * 2 * kLayers + up - 1);
}

/// A point's deformation. Its signed SVD in the half-plane has a closed form: F is a turn times
/// (s0 + s1) / 2, plus a reflection times (s0 - s1) / 2.
struct RoundDeformation {
    explicit RoundDeformation(const Vec5& strain) {
        const Vec5 F = strain + Vec5(1, 0, 0, 1, 1);
        Eigen::Vector2d turn((F[0] + F[3]) / 2.0, (F[1] - F[2]) / 2.0);
        Eigen::Vector2d mirror((F[0] - F[3]) / 2.0, (F[1] + F[2]) / 2.0);
        s = {turn.norm() + mirror.norm(), turn.norm() - mirror.norm(), F[4], F[4]};
        for (Eigen::Vector2d* part : {&turn, &mirror})
            *part = part->isZero(1e-100) ? Eigen::Vector2d::UnitX() : part->normalized();

        const Vec5 grow(turn.x(), turn.y(), -turn.y(), turn.x(), 0.0);
        const Vec5 shear(mirror.x(), mirror.y(), mirror.y(), -mirror.x(), 0.0);
        by_stretch << (grow + shear) / 2.0, (grow - shear) / 2.0, Vec5::Unit(4), Vec5::Unit(4);
        twist = Vec5(-turn.y(), turn.x(), -turn.x(), -turn.y(), 0.0) / std::numbers::sqrt2;
        flip = Vec5(-mirror.y(), mirror.x(), mirror.x(), mirror.y(), 0.0) / std::numbers::sqrt2;
    }

    Mat5 stiffness(const Energy& energy, bool projected) const {
        const PrincipalTangent psi = energy.tangent_at(s);
        const PlaneStiffness plane(s, psi, 0, 1);
        const auto kept = [&](double value) { return projected ? std::max(0.0, value) : value; };
        return by_stretch * (projected ? positive_part(psi.stiffness) : psi.stiffness) *
                   by_stretch.transpose() +
               kept(plane.twist) * twist * twist.transpose() +
               kept(plane.flip) * flip * flip.transpose();
    }

    Vec4 s;
    Eigen::Matrix<double, 5, 4> by_stretch;  ///< the derivatives of s
    Vec5 twist;
    Vec5 flip;
};

}  // namespace

RoundSample::RoundSample(const Sample& sample, double focus)
    : radii_(graded(sample.radius, kColumns, 20, focus / 20.0)),
      heights_(graded(sample.height, kLayers, 1, focus / 12.0)) {
    std::ranges::reverse(heights_);
    for (double& height : heights_) height = sample.height - height;
    for (int column = 0; column < kColumns; ++column) {
        for (int layer = 0; layer < kLayers; ++layer)
            elements_.push_back(make_element(column, layer));
    }
    const auto ball_within = [&](double node) {
        const double place = std::clamp(node / 2.0, 0.0, 1.0 * kColumns);
        const int column = std::min(static_cast<int>(place), kColumns - 1);
        const double r = std::lerp(radii_[column], radii_[column + 1], place - column);
        return 4.0 / 3.0 * std::numbers::pi * r * r * r;
    };
    for (int out = 0; out <= 2 * kColumns; ++out) {
        top_.push_back({first_row(out, 2 * kLayers),
                        (radii_[out / 2] + radii_[(out + 1) / 2]) / 2.0,
                        ball_within(out + 0.5) - ball_within(out - 0.5)});
    }
}

Eigen::Index RoundSample::size() const {
    return first_row(2 * kColumns + 1, 1);
}

RoundSample::Element RoundSample::make_element(int column, int layer) const {
    Element element{};
    for (int k = 0; k < 18; ++k) {
        const int out = 2 * column + k / 6;
        const bool is_on_axis = out == 0 && k % 2 == 0;
        element.rows[k] = is_on_axis ? -1 : first_row(out, 2 * layer + k / 2 % 3) + k % 2;
    }
    const double width = radii_[column + 1] - radii_[column];
    const double height = heights_[layer + 1] - heights_[layer];
    for (int p = 0; p < 9; ++p) {
        const auto [a, a_weight] = kGauss[p / 3];
        const auto [b, b_weight] = kGauss[p % 3];
        const double r = radii_[column] + a * width;
        Point& point = element.points[p];
        point.volume = 4.0 * std::numbers::pi * r * r * a_weight * width * b_weight * height;
        point.strain.setZero();
        for (int k = 0; k < 18; ++k) {
            const int i = k / 6;
            const int j = k / 2 % 3;
            point.strain(k % 2, k) = parabola_slopes(a)[i] * parabolas(b)[j] / width;
            point.strain(2 + k % 2, k) = parabolas(a)[i] * parabola_slopes(b)[j] / height;
            if (k % 2 == 0) point.strain(4, k) = parabolas(a)[i] * parabolas(b)[j] / r;
        }
    }
    return element;
}

Eigen::Matrix<double, 18, 1> RoundSample::Element::own(const Eigen::VectorXd& u) const {
    Eigen::Matrix<double, 18, 1> result;
    for (int k = 0; k < 18; ++k) result[k] = rows[k] < 0 ? 0.0 : u[rows[k]];
    return result;
}

double RoundSample::evaluate(const Energy& energy, const Eigen::VectorXd& u,
                             Eigen::VectorXd& gradient) const {
    double sum = 0.0;
    gradient.setZero(size());
    for (const Element& element : elements_) {
        const auto own = element.own(u);
        Eigen::Matrix<double, 18, 1> forces = Eigen::Matrix<double, 18, 1>::Zero();
        for (const auto& [volume, strain] : element.points) {
            const RoundDeformation F(strain.lazyProduct(own));
            const PrincipalResponse psi = energy.at(F.s);
            sum += volume * psi.energy;
            forces += strain.transpose().lazyProduct(Vec5(volume * F.by_stretch * psi.stresses));
        }
        for (int k = 0; k < 18; ++k) {
            if (element.rows[k] >= 0) gradient[element.rows[k]] += forces[k];
        }
    }
    return sum;
}

RoundSample::Entries RoundSample::hessian(const Energy& energy, const Eigen::VectorXd& u,
                                          bool projected) const {
    Entries entries;
    for (int up = 1; up <= 2 * kLayers; ++up)
        entries.emplace_back(first_row(0, up), first_row(0, up), 1.0);
    for (const Element& element : elements_) {
        const auto own = element.own(u);
        Eigen::Matrix<double, 18, 18> K = Eigen::Matrix<double, 18, 18>::Zero();
        for (const auto& [volume, strain] : element.points) {
            const Mat5 stiffness =
                volume * RoundDeformation(strain.lazyProduct(own)).stiffness(energy, projected);
            const Eigen::Matrix<double, 18, 5> half = strain.transpose().lazyProduct(stiffness);
            K += half.lazyProduct(strain);
        }
        for (int j = 0; j < 18; ++j) {
            for (int i = j; i < 18; ++i) {
                if (element.rows[i] >= 0 && element.rows[j] >= 0)
                    entries.emplace_back(element.rows[i], element.rows[j], K(i, j));
            }
        }
    }
    return entries;
}

bool RoundSample::is_inverted(const Eigen::VectorXd& u) const {
    return std::ranges::any_of(elements_, [&](const Element& element) {
        return std::ranges::any_of(element.points, [own = element.own(u)](const Point& point) {
            return RoundDeformation(point.strain.lazyProduct(own)).s.minCoeff() <= 0.0;
        });
    });
}

double RoundSample::bulge(const Eigen::VectorXd& u) const {
    const double half = heights_.back() / 2.0;
    const auto layer = std::ranges::upper_bound(heights_, half) - heights_.begin() - 1;
    const double t = (half - heights_[layer]) / (heights_[layer + 1] - heights_[layer]);
    const auto own = elements_[elements_.size() - kLayers + layer].own(u);
    return parabolas(t).dot(Vec3(own[12], own[14], own[16]));
}

}  // namespace choron
