#include "base/notices.h"

#include <utility>

namespace choron {
namespace {

const Listener*& innermost_listener() {
    thread_local const Listener* listener = nullptr;
    return listener;
}

}  // namespace

Listener::Listener(OnStage on_stage, OnWarning on_warning)
    : on_stage_(std::move(on_stage)),
      on_warning_(std::move(on_warning)),
      outer_(std::exchange(innermost_listener(), this)) {}

Listener::~Listener() {
    innermost_listener() = outer_;
}

void Listener::tell_stage(std::string_view stage, double part_done) {
    if (const Listener* listener = innermost_listener()) listener->on_stage_(stage, part_done);
}

void Listener::warn(const Place& place, const std::string& words) {
    if (const Listener* listener = innermost_listener())
        listener->on_warning_(Error(place, "warning: " + words).what());
}

}  // namespace choron
