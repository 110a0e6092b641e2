#pragma once

#include <glad/gl.h>

#include <functional>
#include <type_traits>
#include <utility>

namespace choron::test {

/// Stands in for an OpenGL function while it lives. Make it after the context.
template <auto& Pointer, class Function = std::remove_reference_t<decltype(*Pointer)>>
class GlHook {
public:
    explicit GlHook(std::function<Function> stand_in) {
        stand_in_ = std::move(stand_in);
        real = std::exchange(Pointer, [](auto... arguments) { return stand_in_(arguments...); });
    }
    ~GlHook() { Pointer = real; }
    GlHook(const GlHook&) = delete;
    GlHook& operator=(const GlHook&) = delete;

    Function* real;

private:
    static inline std::function<Function> stand_in_;
};

}  // namespace choron::test
