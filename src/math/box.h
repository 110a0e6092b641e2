#pragma once

#include <limits>

#include "base/parallel.h"
#include "math/types.h"

namespace choron {

/// An axis-aligned 4D box, faces included. It starts empty.
struct Box {
    Vec4 min = Vec4::Constant(std::numeric_limits<double>::infinity());
    Vec4 max = Vec4::Constant(-std::numeric_limits<double>::infinity());

    /// `add_points(i, box)` adds the points of each of so many items. It runs on any threads.
    template <class AddPoints>
    static Box around(Eigen::Index count, const AddPoints& add_points) {
        return sum_over_ranges(count, [&](Eigen::Index first, Eigen::Index end) {
            Box box;
            for (Eigen::Index i = first; i < end; ++i) add_points(i, box);
            return box;
        });
    }

    static Box around(const Points& points);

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
    void operator+=(const Box& other) { *this = joined(other); }
    bool operator==(const Box&) const = default;

    double distance(const Vec4& x) const { return (x.cwiseMax(min).cwiseMin(max) - x).norm(); }
};

}  // namespace choron
