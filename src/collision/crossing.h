#pragma once

#include <algorithm>

#include "collision/mesh_search.h"

namespace choron {

/// Five points, of which `Own` are the first side's, seen along a normal. Their weights and the gap
/// are linear in how the first side moves against the second.
template <int Own>
class Crossing {
public:
    Crossing(const SweptMesh& first, const Simplex<Own>& own, const SweptMesh& second,
             const Simplex<5 - Own>& other, const Vec4& normal)
        : first_(first), second_(second), own_(own), other_(other), normal_(normal) {
        Mat4 frame;
        if constexpr (Own == 2) frame.col(0) = -edge_matrix(first.start, own);
        frame.middleCols<4 - Own>(Own - 1) = edge_matrix(second.start, other);
        frame.col(3) = normal;
        inverse_ = frame.inverse();
        at_start_ = inverse_ * (first.start.col(own[0]) - second.start.col(other[0]));

        // The weights are taken at the moment when the gap closes, or is least.
        const Vec4 change = inverse_ * apart(weights_at(at_start_), first.shift, second.shift);
        const double moment = change[3] < 0.0 ? std::min(1.0, at_start_[3] / -change[3]) : 0.0;
        at_touch_ = at_start_ + std::max(0.0, moment) * change;
    }

    bool is_sound() const { return at_touch_.allFinite(); }
    double least_weight() const { return raw_weights(at_touch_).minCoeff(); }

    /// By how far a point passes its tetrahedron.
    double miss() const {
        const Vec5 weights = raw_weights(at_touch_);
        double worst = -weights[1] / inverse_.topRows<3>().colwise().sum().norm();
        for (int i = 0; i < 3; ++i)
            worst = std::max(worst, -weights[i + 2] / inverse_.row(i).norm());
        return std::max(0.0, worst);
    }

    Proximity proximity() const {
        const Vec5 weights = weights_at(at_touch_);
        Proximity result{.normal = normal_};
        for (int i = 0; i < Own; ++i) result.sides[0][i] = {own_[i], weights[i]};
        for (int i = Own; i < 5; ++i) result.sides[1][i - Own] = {other_[i - Own], weights[i]};
        result.gap = normal_.dot(apart(weights, first_.start, second_.start));
        result.end_gap = result.gap + normal_.dot(apart(weights, first_.shift, second_.shift));
        return result;
    }

private:
    static Vec5 raw_weights(const Vec4& c) {
        if constexpr (Own == 1) return {1.0, 1.0 - c[0] - c[1] - c[2], c[0], c[1], c[2]};
        return {1.0 - c[0], c[0], 1.0 - c[1] - c[2], c[1], c[2]};
    }

    static Vec5 weights_at(const Vec4& coordinates) {
        Vec5 weights = raw_weights(coordinates).cwiseMax(0.0);
        weights.head<Own>() /= weights.head<Own>().sum();
        weights.tail<5 - Own>() /= weights.tail<5 - Own>().sum();
        return weights;
    }

    Vec4 apart(const Vec5& weights, const Points& own, const Points& other) const {
        Vec4 sum = Vec4::Zero();
        for (int i = 0; i < Own; ++i) sum += weights[i] * own.col(own_[i]);
        for (int i = Own; i < 5; ++i) sum -= weights[i] * other.col(other_[i - Own]);
        return sum;
    }

    const SweptMesh& first_;
    const SweptMesh& second_;
    Simplex<Own> own_;
    Simplex<5 - Own> other_;
    Vec4 normal_;
    Mat4 inverse_;
    Vec4 at_start_;
    Vec4 at_touch_;
};

}  // namespace choron
