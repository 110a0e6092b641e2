#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "app/tools/tool.h"

namespace choron {

/// One of each tool, in the order of `kToolWords`, and which is in hand.
class Toolbox {
public:
    explicit Toolbox(const ToolContext& context);

    Tool& current() const {
        return sessions_.replay() != nullptr ? *handle_tool_ : *tools_[chosen_];
    }
    const Tool& operator[](std::size_t index) const { return *tools_[index]; }

    std::size_t chosen() const { return chosen_; }
    std::string_view chosen_name() const { return kToolWords[chosen_].name; }

    /// During a replay, the tool is taken in hand once that ends.
    void choose(std::size_t index);

    /// Throws if there is no such tool.
    void choose(std::string_view name);

    /// Call it once a frame, after the frame's events.
    void update(double seconds);

private:
    const Sessions& sessions_;
    std::vector<std::unique_ptr<Tool>> tools_;
    std::unique_ptr<Tool> handle_tool_;
    std::size_t chosen_ = 0;
    bool is_choice_deferred_ = false;
    Tool* last_ = nullptr;
};

}  // namespace choron
