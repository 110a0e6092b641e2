#pragma once

#include <atomic>
#include <memory>
#include <utility>

namespace choron {

/// A value that is cheap to copy: copies share it until one of them is edited or assigned to.
template <class T>
class CopyOnWrite {
public:
    CopyOnWrite& operator=(T value) {
        value_ = std::make_shared<T>(std::move(value));
        return *this;
    }

    /// The value, until the next edit or assignment.
    const T& operator()() const {
        static const T empty;
        return value_ != nullptr ? *value_ : empty;
    }

    T& edit() {
        if (value_.use_count() != 1) *this = (*this)();
        std::atomic_thread_fence(std::memory_order_acquire);  // another thread may just have let go
        return *value_;
    }

private:
    std::shared_ptr<T> value_;
};

}  // namespace choron
