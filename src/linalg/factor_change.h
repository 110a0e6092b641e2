#pragma once

#include <cstdint>

namespace choron {

/// How a factor was brought up to date.
struct FactorChange {
    enum class Method : std::uint8_t {
        kBorder,      ///< rows were added below it
        kRankUpdate,  ///< CHOLMOD modified it, and what that touched was packed again
        kRefactor,    ///< it was made afresh, since that was cheaper or there was none
        kFallback,    ///< it was made afresh, since an update had failed
        kBackground,  ///< a fresh one from another thread took its place
    };

    bool is_update() const { return method == Method::kBorder || method == Method::kRankUpdate; }

    Method method;
    int rank = 0;  ///< rows added and columns of updates, or as many as it would have taken
};

}  // namespace choron
