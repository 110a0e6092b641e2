#include <fmt/core.h>

#include "cli/commands.h"
#include "scene/load.h"

namespace choron::cli {

void scenes(const std::string& name) {
    if (!name.empty()) {
        fmt::print("{}", built_in_scene_text(name));
        return;
    }
    for (const std::string_view each : built_in_scene_names()) {
        fmt::print("{:<17} {}\n", each, built_in_scene_outline(each).description);
    }
}

}  // namespace choron::cli
