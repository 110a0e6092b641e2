#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/error.h"
#include "editing/modes.h"

namespace choron {

/// Says where a point of a body is to be at one step, or how fast it is to go, or both.
struct Handle {
    static constexpr std::size_t kMost = 50;

    int step = 0;
    BodyId body = 0;
    Vec4 rest_point = Vec4::Zero();
    std::optional<Vec4> position;
    std::optional<Vec4> velocity;

    bool operator==(const Handle&) const = default;
};

struct EditOptions {
    bool holds_start = true;
    bool holds_end = false;
    bool loops = false;  ///< the end is made the same as the start, which is held

    /// Only these steps change. An end of it that is inside the recording is held.
    std::optional<std::array<int, 2>> window;

    bool moves_rigidly = true;  ///< whether a free piece may shift and turn as a whole
    bool warps = true;
    int modes = Modes::kUsual;

    bool operator==(const EditOptions&) const = default;
};

/// What a person wants of a recording.
struct EditPlan {
    EditOptions options;
    std::vector<Handle> handles;

    bool operator==(const EditPlan&) const = default;
};

/// A plan cannot be carried out, because of the handle with this index.
struct HandleError : Error {
    HandleError(std::size_t its_handle, const std::string& cause)
        : Error(cause), handle(its_handle) {}

    std::size_t handle;
};

}  // namespace choron
