// The wide float that the SIMD kernels are written in, and the only place that shuffles lanes.
// Highway includes this file once for each instruction set, hence the unusual guard.
#if defined(CHORON_BASE_WIDE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef CHORON_BASE_WIDE_INL_H
#undef CHORON_BASE_WIDE_INL_H
#else
#define CHORON_BASE_WIDE_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

// Kernels keep their small matrices in registers, which needs every short loop unrolled.
#undef CHORON_UNROLL
#define CHORON_UNROLL _Pragma("GCC unroll 16")

HWY_BEFORE_NAMESPACE();
namespace choron::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// One float for each of at most `MaxLanes` items. Values support + - * / and comparisons.
template <std::size_t MaxLanes>
struct Wide {
    using Tag = hn::CappedTag<float, MaxLanes>;
    using Float = hn::Vec<Tag>;
    using Point = std::array<Float, 4>;  ///< x, y, z and w
    static constexpr int kLanes = static_cast<int>(hn::MaxLanes(Tag()));

    static HWY_INLINE Float all(float value) { return hn::Set(Tag(), value); }
    static HWY_INLINE Point origin() { return {all(0), all(0), all(0), all(0)}; }
    static HWY_INLINE Float load(const float* lanes) { return hn::LoadU(Tag(), lanes); }
    static HWY_INLINE void store(Float v, float* lanes) { hn::StoreU(v, Tag(), lanes); }
    static HWY_INLINE float sum(Float v) { return hn::GetLane(hn::SumOfLanes(Tag(), v)); }
    static HWY_INLINE bool all_above(Float v, float bound) {
        return hn::AllTrue(Tag(), v > all(bound));
    }

#if HWY_TARGET == HWY_SCALAR
    template <class Index>
    static HWY_INLINE Point gather(const float* points, const Index* index) {
        const float* p = points + std::size_t{4} * *index;
        return {all(p[0]), all(p[1]), all(p[2]), all(p[3])};
    }

    template <class Index>
    static HWY_INLINE void scatter_add(const Point& p, float* points, const Index* index) {
        for (int c = 0; c < 4; ++c) points[std::size_t{4} * *index + c] += hn::GetLane(p[c]);
    }

    static HWY_INLINE void store_sum(const Point& p, float* point) {
        for (int c = 0; c < 4; ++c) point[c] = hn::GetLane(p[c]);
    }
#else
    /// Lane i gets point index[i] of an array of four-float points.
    template <class Index>
    static HWY_INLINE Point gather(const float* points, const Index* index) {
        return transpose({load_quads(Tag(), points, index), load_quads(Tag(), points, index + 1),
                          load_quads(Tag(), points, index + 2),
                          load_quads(Tag(), points, index + 3)});
    }

    /// Adds lane i to point index[i]. Indices may repeat.
    template <class Index>
    static HWY_INLINE void scatter_add(const Point& p, float* points, const Index* index) {
        const Point quads = transpose(p);
        CHORON_UNROLL
        for (int i = 0; i < 4; ++i) add_quads(Tag(), quads[i], points, index + i);
    }

    /// Stores the sum of all lanes as one four-float point.
    static HWY_INLINE void store_sum(const Point& p, float* point) {
        const Point quads = transpose(p);
        store_quad_sum(Tag(), (quads[0] + quads[1]) + (quads[2] + quads[3]), point);
    }

private:
    /// Transposes each 4x4 block that the four vectors hold side by side.
    static HWY_INLINE Point transpose(const Point& m) {
        const Tag d;
        const Float low02 = hn::InterleaveLower(d, m[0], m[2]);
        const Float low13 = hn::InterleaveLower(d, m[1], m[3]);
        const Float high02 = hn::InterleaveUpper(d, m[0], m[2]);
        const Float high13 = hn::InterleaveUpper(d, m[1], m[3]);
        return {hn::InterleaveLower(d, low02, low13), hn::InterleaveUpper(d, low02, low13),
                hn::InterleaveLower(d, high02, high13), hn::InterleaveUpper(d, high02, high13)};
    }

    /// The points index[0], index[4], ... side by side in one vector.
    template <class D, class Index>
    static HWY_INLINE hn::Vec<D> load_quads(D d, const float* points, const Index* index) {
        if constexpr (hn::MaxLanes(D()) == 4) {
            return hn::LoadU(d, points + std::size_t{4} * *index);
        } else {
            const hn::Half<D> half;
            return hn::Combine(d, load_quads(half, points, index + hn::MaxLanes(half)),
                               load_quads(half, points, index));
        }
    }

    template <class D, class Index>
    static HWY_INLINE void add_quads(D d, hn::Vec<D> quads, float* points, const Index* index) {
        if constexpr (hn::MaxLanes(D()) == 4) {
            float* point = points + std::size_t{4} * *index;
            hn::StoreU(hn::LoadU(d, point) + quads, d, point);
        } else {
            const hn::Half<D> half;
            add_quads(half, hn::LowerHalf(half, quads), points, index);
            add_quads(half, hn::UpperHalf(half, quads), points, index + hn::MaxLanes(half));
        }
    }

    template <class D>
    static HWY_INLINE void store_quad_sum(D d, hn::Vec<D> quads, float* point) {
        if constexpr (hn::MaxLanes(D()) == 4) {
            hn::StoreU(quads, d, point);
        } else {
            const hn::Half<D> half;
            store_quad_sum(half, hn::LowerHalf(half, quads) + hn::UpperHalf(half, quads), point);
        }
    }
#endif
};

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
