#pragma once

#include <limits>

#include "math/types.h"

namespace choron {

/// An axis-aligned 4D box, faces included. It starts empty.
struct Box {
    Vec4 min = Vec4::Constant(std::numeric_limits<double>::infinity());
    Vec4 max = Vec4::Constant(-std::numeric_limits<double>::infinity());

    static Box around(const Points& points) {
        Box box;
        box.add(points);
        return box;
    }

    template <class Columns>
    void add(const Columns& points) {
        for (Eigen::Index i = 0; i < points.cols(); ++i) {
            min = min.cwiseMin(points.col(i));
            max = max.cwiseMax(points.col(i));
        }
    }

    Vec4 centre() const { return (min + max) / 2.0; }
    Vec4 size() const { return max - min; }
    bool meets(const Box& other) const {
        return (min.array() <= other.max.array() && other.min.array() <= max.array()).all();
    }
    bool holds(const Box& other) const {
        return (min.array() <= other.min.array() && other.max.array() <= max.array()).all();
    }
    Box grown(double margin) const { return {min.array() - margin, max.array() + margin}; }
    Box joined(const Box& other) const {
        return {min.cwiseMin(other.min), max.cwiseMax(other.max)};
    }
    bool operator==(const Box&) const = default;

    double distance(const Vec4& x) const { return (x.cwiseMax(min).cwiseMin(max) - x).norm(); }
};

}  // namespace choron
