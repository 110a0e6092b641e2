#include "base/simd.h"

#include <hwy/targets.h>

#include <cstdint>

#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace choron {

std::string simd_target() {
    return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void for_each_simd_target(const std::function<void()>& work) {
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        work();
    }
    hwy::SetSupportedTargetsForTest(0);
}

#ifdef __SSE2__
FlushDenormals::FlushDenormals() : saved_(_mm_getcsr()) {
    _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
}

FlushDenormals::~FlushDenormals() {
    _mm_setcsr(saved_);
}
#else
FlushDenormals::FlushDenormals() = default;
FlushDenormals::~FlushDenormals() = default;
#endif

}  // namespace choron
