#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/error.h"

// What slow work, such as loading a mesh, has to say on the way. It goes to whoever listens on the
// same thread, or nowhere.

namespace choron {

/// Hears its thread's notices for as long as it lives.
class Listener {
public:
    using OnStage = std::function<void(std::string_view stage, double part_done)>;
    using OnWarning = std::function<void(const std::string&)>;

    /// `on_stage` may throw, to stop the work.
    Listener(OnStage on_stage, OnWarning on_warning);
    ~Listener();
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    /// An empty name says that the work is done.
    static void tell_stage(std::string_view stage, double part_done = 0.0);

    /// Reads "FILE:LINE: warning: words".
    static void warn(const Place& place, const std::string& words);

private:
    OnStage on_stage_;
    OnWarning on_warning_;
    const Listener* outer_;
};

}  // namespace choron
