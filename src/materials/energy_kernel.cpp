// The models for many elements at once. They work in double: most are sums of terms far larger than
// a small strain's energy.

#include "materials/energy.h"
#include "materials/formulas.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "materials/energy_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace choron::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<double, PrincipalLanes::kSize / 2>;
using FloatTag = hn::Rebind<float, Tag>;
using Vector = hn::Vec<Tag>;

/// Two vectors of doubles that act as one number. The models are compiled for no particular
/// processor, and so could not agree with this file on how to pass a single vector. A pair goes
/// through memory, or through nothing once all is inlined.
struct Doubles {
    static constexpr std::size_t kLanes = 2 * hn::MaxLanes(Tag());

    Doubles(double all) : low(hn::Set(Tag(), all)), high(low) {}
    Doubles(Vector its_low, Vector its_high) : low(its_low), high(its_high) {}

    static Doubles load(const float* lanes) {
        return {hn::PromoteTo(Tag(), hn::LoadU(FloatTag(), lanes)),
                hn::PromoteTo(Tag(), hn::LoadU(FloatTag(), lanes + kLanes / 2))};
    }
    void store(float* lanes) const {
        hn::StoreU(hn::DemoteTo(FloatTag(), low), FloatTag(), lanes);
        hn::StoreU(hn::DemoteTo(FloatTag(), high), FloatTag(), lanes + kLanes / 2);
    }

    Vector low;
    Vector high;
};

inline Doubles operator+(const Doubles& a, const Doubles& b) {
    return {a.low + b.low, a.high + b.high};
}
inline Doubles operator-(const Doubles& a, const Doubles& b) {
    return {a.low - b.low, a.high - b.high};
}
inline Doubles operator*(const Doubles& a, const Doubles& b) {
    return {a.low * b.low, a.high * b.high};
}
inline Doubles operator/(const Doubles& a, const Doubles& b) {
    return {a.low / b.low, a.high / b.high};
}
inline Doubles sqrt(const Doubles& a) {
    return {hn::Sqrt(a.low), hn::Sqrt(a.high)};
}
inline Doubles log(const Doubles& a) {
    return {hn::Log(Tag(), a.low), hn::Log(Tag(), a.high)};
}
inline Doubles exp(const Doubles& a) {
    const Vector most = hn::Set(Tag(), 700.0);
    return {hn::Exp(Tag(), hn::Min(a.low, most)), hn::Exp(Tag(), hn::Min(a.high, most))};
}
inline Doubles step(const Doubles& a) {
    const Vector one = hn::Set(Tag(), 1.0);
    return {hn::IfThenElseZero(a.low > hn::Zero(Tag()), one),
            hn::IfThenElseZero(a.high > hn::Zero(Tag()), one)};
}

inline bool is_ever_below(const Doubles& a, double bound) {
    return !hn::AllFalse(Tag(), hn::Min(a.low, a.high) < hn::Set(Tag(), bound));
}

/// Neighbouring elements lie on few pieces, so each of those is offered to all lanes.
inline std::array<Doubles, 6> piece_at(const Spline& spline, const Doubles& x) {
    const Spline::Piece* piece =
        &piece_at(spline, hn::GetLane(hn::MinOfLanes(Tag(), hn::Min(x.low, x.high))));
    const Spline::Piece* const last =
        &piece_at(spline, hn::GetLane(hn::MaxOfLanes(Tag(), hn::Max(x.low, x.high))));
    const Spline::Piece& first = *piece;
    std::array<Doubles, 6> columns{first[0], first[1], first[2], first[3], first[4], first[5]};
    while (piece++ < last) {
        const Vector start = hn::Set(Tag(), (*piece)[0]);
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const Vector value = hn::Set(Tag(), (*piece)[i]);
            columns[i] = {hn::IfThenElse(x.low < start, columns[i].low, value),
                          hn::IfThenElse(x.high < start, columns[i].high, value)};
        }
    }
    return columns;
}

[[gnu::flatten]] void respond_in_lanes(const Moduli& moduli, PrincipalLanes& lanes) {
    for (std::size_t first = 0; first < PrincipalLanes::kSize; first += Doubles::kLanes) {
        const auto s = [&](int i) { return Doubles::load(&lanes.strains[i][first]) + 1.0; };
        const auto psi =
            energy_formula(Stretches<Doubles>::at({s(0), s(1), s(2), s(3)}, 1.0), moduli);
        psi.value.store(&lanes.energies[first]);
        for (int i = 0; i < 4; ++i) psi.slopes[i].store(&lanes.stresses[i][first]);
    }
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(respond_in_lanes);

void Energy::respond(PrincipalLanes& lanes) const {
    HWY_DYNAMIC_DISPATCH(respond_in_lanes)(moduli_, lanes);
}

}  // namespace choron
#endif
