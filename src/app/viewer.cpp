#include "app/viewer.h"

#include <utility>

namespace choron {

void Viewer::update(double seconds, const std::optional<View>& authored) {
    viewpoint.advance(seconds);
    if (const auto last = std::exchange(followed_, std::nullopt))
        is_following_ = is_following_ && *last == viewpoint.view();
    if (!is_following_ || !authored) return;
    viewpoint.show(*authored);
    followed_ = viewpoint.view();
}

void Viewer::follow() {
    viewpoint.spin.setZero();
    is_following_ = true;
    followed_.reset();
}

}  // namespace choron
