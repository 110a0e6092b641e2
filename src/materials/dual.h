#pragma once

#include <Eigen/Core>
#include <cmath>

namespace choron {

/// A function of the four stretches with its four derivatives, which arithmetic carries along. If
/// its value is an array too, it is four functions, each of its own stretch alone.
template <class Value>
struct Dual {
    Value value;
    Eigen::Array4d slopes;

    friend Dual operator+(const Dual& a, const Dual& b) {
        return {a.value + b.value, a.slopes + b.slopes};
    }
    friend Dual operator-(const Dual& a, const Dual& b) {
        return {a.value - b.value, a.slopes - b.slopes};
    }
    friend Dual operator*(const Dual& a, const Dual& b) {
        return {a.value * b.value, a.value * b.slopes + b.value * a.slopes};
    }
    friend Dual operator+(const Dual& a, double b) { return {a.value + b, a.slopes}; }
    friend Dual operator-(const Dual& a, double b) { return {a.value - b, a.slopes}; }
    friend Dual operator*(double a, const Dual& b) { return {a * b.value, a * b.slopes}; }

    friend Dual square(const Dual& a) { return a.mapped(a.value * a.value, 2.0 * a.value); }
    friend Dual inverse(const Dual& a) {
        const Value y = 1.0 / a.value;
        return a.mapped(y, -y * y);
    }
    friend Dual sqrt(const Dual& a) {
        using std::sqrt;
        const Value y = sqrt(a.value);
        return a.mapped(y, 0.5 / y);
    }
    friend Dual log(const Dual& a) {
        using std::log;
        return a.mapped(log(a.value), 1.0 / a.value);
    }
    friend Dual exp(const Dual& a) {
        using std::exp;
        const Value y = exp(a.value);
        return a.mapped(y, y);
    }

    /// The chain rule, for a function that has this value and slope here.
    Dual mapped(const Value& y, const Value& slope) const { return {y, slope * slopes}; }
};

}  // namespace choron
