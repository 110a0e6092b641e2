#pragma once

#include <functional>
#include <string_view>

namespace choron {

/// While one lives, new contexts are debug contexts, and the newest one hears of each error and
/// each use of undefined behaviour that their driver finds, from within the call at fault.
class GlErrorListener {
public:
    explicit GlErrorListener(std::function<void(std::string_view)> hear);
    ~GlErrorListener();
    GlErrorListener(const GlErrorListener&) = delete;
    GlErrorListener& operator=(const GlErrorListener&) = delete;

    static bool exists() { return newest_ != nullptr; }

    /// Listens to the current context, if there is a listener.
    static void attach();

private:
    static inline const GlErrorListener* newest_ = nullptr;

    std::function<void(std::string_view)> hear_;
    const GlErrorListener* previous_;
};

}  // namespace choron
