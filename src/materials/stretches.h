#pragma once

#include <tuple>

#include "materials/dual.h"

namespace choron {

/// Four numbers, each a function of one signed singular value of F. They begin as those stretches,
/// in any order. A model builds its energy from them, and gets its derivatives for nothing.
template <class Real>
struct Stretches {
    using OfOne = Dual<Real, 1>;
    using OfAll = Dual<Real, 4>;

    static Stretches at(const std::array<Real, 4>& s, const Real& one) {
        return {{{{s[0], {one}}, {s[1], {one}}, {s[2], {one}}, {s[3], {one}}}}};
    }

    template <class Function>
    Stretches map(Function f) const {
        return {{f(each[0]), f(each[1]), f(each[2]), f(each[3])}};
    }

    OfAll sum() const {
        return OfAll::of((each[0].value + each[1].value) + (each[2].value + each[3].value),
                         [&](auto i) { return each[i].slopes[0]; });
    }

    template <class Function>
    OfAll sum(Function f) const {
        return map(f).sum();
    }

    /// The sum of g(s_i s_j) over the six pairs.
    template <class Function>
    OfAll sum_over_pairs(Function g) const {
        OfAll total = 0.0 * sum();
        for (std::size_t i = 0; i < 4; ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                const auto [a, b] = std::tie(each[i], each[j]);
                const auto term = g(Dual<Real, 2>{a.value * b.value,
                                                  {a.slopes[0] * b.value, a.value * b.slopes[0]}});
                total.value = total.value + term.value;
                total.slopes[i] = total.slopes[i] + term.slopes[0];
                total.slopes[j] = total.slopes[j] + term.slopes[1];
            }
        }
        return total;
    }

    /// The sum of the squares.
    OfAll I2() const {
        return sum([](const OfOne& s) { return square(s); });
    }

    /// The product of all: the ratio of volumes.
    OfAll J() const {
        const std::array halves{each[0].value * each[1].value, each[2].value * each[3].value};
        return OfAll::of(halves[0] * halves[1], [&](auto i) {
            return each[i].slopes[0] * each[i ^ 1U].value * halves[1 - i / 2];
        });
    }

    std::array<OfOne, 4> each;
};

}  // namespace choron
