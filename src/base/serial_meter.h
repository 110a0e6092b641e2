#pragma once

#include <cstddef>
#include <functional>

namespace choron {

/// While one lives, its thread does all of each `parallel_for` itself, and times the items. That
/// gives Amdahl's serial share: all that is outside the loops, and within them what an item that
/// is too long would keep sixteen threads waiting for.
class SerialMeter {
public:
    SerialMeter() { current_ = this; }
    ~SerialMeter() { current_ = nullptr; }
    SerialMeter(const SerialMeter&) = delete;
    SerialMeter& operator=(const SerialMeter&) = delete;

    static SerialMeter* current() { return current_; }

    void run(std::size_t count, const std::function<void(std::size_t)>& work);

    double parallel_ms() const { return parallel_ms_; }

private:
    static inline thread_local SerialMeter* current_ = nullptr;

    double parallel_ms_ = 0.0;
};

}  // namespace choron
