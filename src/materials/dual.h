#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace choron {

/// The plain number inside a dual one, however deep.
template <class Real>
const auto& plain(const Real& x) {
    if constexpr (requires { x.slopes; }) {
        return plain(x.value);
    } else {
        return x;
    }
}

template <class Real>
Real square(const Real& x) {
    return x * x;
}

/// 1 above zero, and otherwise 0.
inline double step(double x) {
    return x > 0.0 ? 1.0 : 0.0;
}

/// Of a SIMD number: in any lane.
inline bool is_ever_below(double x, double bound) {
    return x < bound;
}

/// A function's value with its N derivatives, which arithmetic carries along. `Real` is a double,
/// several doubles side by side, or another `Dual`, which gives second derivatives.
template <class Real, std::size_t N>
struct Dual {
    Real value;
    std::array<Real, N> slopes;

    using Plain = std::remove_cvref_t<decltype(plain(std::declval<Real>()))>;

    /// From the value, and a function that gives slope i.
    template <class Slope>
    static Dual of(const Real& y, Slope slope) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return Dual{y, {slope(I)...}};
        }(std::make_index_sequence<N>());
    }

    /// The chain rule, for a function that has this value and slope here.
    Dual mapped(const Real& y, const Real& slope) const {
        return of(y, [&](auto i) { return slope * slopes[i]; });
    }

    friend Dual operator+(const Dual& a, const Dual& b) {
        return of(a.value + b.value, [&](auto i) { return a.slopes[i] + b.slopes[i]; });
    }
    friend Dual operator-(const Dual& a, const Dual& b) {
        return of(a.value - b.value, [&](auto i) { return a.slopes[i] - b.slopes[i]; });
    }
    friend Dual operator*(const Dual& a, const Dual& b) {
        return of(a.value * b.value,
                  [&](auto i) { return a.value * b.slopes[i] + b.value * a.slopes[i]; });
    }
    friend Dual operator+(const Dual& a, const Plain& b) { return {a.value + b, a.slopes}; }
    friend Dual operator-(const Dual& a, const Plain& b) { return {a.value - b, a.slopes}; }
    friend Dual operator*(const Plain& a, const Dual& b) {
        return of(a * b.value, [&](auto i) { return a * b.slopes[i]; });
    }
    friend Dual operator/(double a, const Dual& b) {
        const Real inverse = 1.0 / b.value;
        return b.mapped(a * inverse, -a * square(inverse));
    }

    friend Dual square(const Dual& a) { return a.mapped(square(a.value), 2.0 * a.value); }
    friend Dual sqrt(const Dual& a) {
        using std::sqrt;
        const Real y = sqrt(a.value);
        return a.mapped(y, 0.5 / y);
    }
    friend Dual log(const Dual& a) {
        using std::log;
        return a.mapped(log(a.value), 1.0 / a.value);
    }
    friend Dual exp(const Dual& a) {
        using std::exp;
        const Real y = exp(a.value);
        return a.mapped(y, y);
    }
};

}  // namespace choron
