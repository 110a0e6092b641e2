#pragma once

#include <array>
#include <vector>

#include "materials/dual.h"

namespace choron {

/// The x and y of each point, with x ascending.
using SplinePoints = std::vector<std::array<double, 2>>;

/// The natural cubic spline through some points. It runs on straight past both ends.
class Spline {
public:
    Spline() = default;

    /// Needs two points or more.
    explicit Spline(const SplinePoints& points);

    bool is_empty() const { return pieces_.empty(); }
    double operator()(double x) const;
    double slope(double x) const;

    /// From 1 to x.
    template <class Real, std::size_t N>
    Dual<Real, N> integral(const Dual<Real, N>& x) const {
        const auto [start, area, a, b, c, d] = piece_at(*this, plain(x));
        const Real t = x.value - start;
        return x.mapped(t * (t * (t * (0.25 * d * t + 1.0 / 3.0 * c) + 0.5 * b) + a) + area,
                        t * (t * (d * t + c) + b) + a);
    }

    /// Where a piece starts, the integral up to there, and its cubic's coefficients from there.
    using Piece = std::array<double, 6>;

    friend const Piece& piece_at(const Spline& spline, double x) {
        const Piece* piece = spline.pieces_.data();
        for (std::size_t count = spline.pieces_.size(); count > 1; count -= count / 2)
            piece += piece[count / 2][0] <= x ? count / 2 : 0;
        return *piece;
    }

private:
    std::vector<Piece> pieces_;  ///< the first and the last are straight
};

}  // namespace choron
