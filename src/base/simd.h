#pragma once

#include <functional>
#include <string>

namespace choron {

/// The instruction set that the kernels use, such as "AVX2": the widest this processor has.
std::string simd_target();

/// Calls `work` once on each instruction set that this build and this processor share.
/// No other thread may run a kernel meanwhile.
void for_each_simd_target(const std::function<void()>& work);

/// While one lives, this thread rounds denormal numbers to zero. A solve's far reaches decay into
/// them, and x86 processors take a hundred times longer over each.
class FlushDenormals {
public:
    FlushDenormals();
    ~FlushDenormals();
    FlushDenormals(const FlushDenormals&) = delete;
    FlushDenormals& operator=(const FlushDenormals&) = delete;

private:
    [[maybe_unused]] unsigned saved_ = 0;
};

}  // namespace choron
