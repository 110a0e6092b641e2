#include "materials/spline.h"

#include <cassert>

namespace choron {
namespace {

/// Half the second derivative at each point: a tridiagonal system, with zero at both ends.
std::vector<double> half_curvatures(const std::vector<double>& widths,
                                    const std::vector<double>& chords) {
    const std::size_t last = widths.size();
    std::vector<double> c(last + 1);
    std::vector<double> upper(last + 1);
    for (std::size_t i = 1; i < last; ++i) {
        const double pivot = 2.0 * (widths[i - 1] + widths[i]) - widths[i - 1] * upper[i - 1];
        upper[i] = widths[i] / pivot;
        c[i] = (3.0 * (chords[i] - chords[i - 1]) - widths[i - 1] * c[i - 1]) / pivot;
    }
    for (std::size_t i = last; i-- > 1;) c[i] -= upper[i] * c[i + 1];
    return c;
}

}  // namespace

Spline::Spline(const SplinePoints& points) {
    assert(points.size() >= 2);
    std::vector<double> widths;
    std::vector<double> chords;
    for (std::size_t i = 1; i < points.size(); ++i) {
        widths.push_back(points[i][0] - points[i - 1][0]);
        chords.push_back((points[i][1] - points[i - 1][1]) / widths.back());
    }
    const std::vector<double> c = half_curvatures(widths, chords);

    double area = 0.0;
    double end_slope = 0.0;
    for (std::size_t i = 0; i < widths.size(); ++i) {
        const auto [x, y] = points[i];
        const double w = widths[i];
        const double b = chords[i] - w * (2.0 * c[i] + c[i + 1]) / 3.0;
        if (i == 0) pieces_.push_back({x, area, y, b, 0.0, 0.0});
        pieces_.push_back({x, area, y, b, c[i], (c[i + 1] - c[i]) / (3.0 * w)});
        area += w * ((y + points[i + 1][1]) / 2.0 - w * w * (c[i] + c[i + 1]) / 12.0);
        end_slope = b + w * (c[i] + c[i + 1]);
    }
    pieces_.push_back({points.back()[0], area, points.back()[1], end_slope, 0.0, 0.0});

    const double up_to_one = integral(Dual<double, 1>{1.0, {1.0}}).value;
    for (Piece& piece : pieces_) piece[1] -= up_to_one;
}

double Spline::operator()(double x) const {
    return integral(Dual<double, 1>{x, {1.0}}).slopes[0];
}

double Spline::slope(double x) const {
    const auto [start, area, a, b, c, d] = piece_at(*this, x);
    return b + (x - start) * (2.0 * c + 3.0 * d * (x - start));
}

}  // namespace choron
