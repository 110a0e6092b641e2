#include "app/tools/toolbox.h"

#include <algorithm>
#include <utility>

namespace choron {

Toolbox::Toolbox(const ToolContext& context)
    : sessions_(context.sessions), handle_tool_(make_handle_tool(context)) {
#define CHORON_MAKE_TOOL(name, label, key) tools_.push_back(make_##name##_tool(context));
    CHORON_TOOLS(CHORON_MAKE_TOOL)
#undef CHORON_MAKE_TOOL
}

void Toolbox::choose(std::size_t index) {
    current().cancel();
    chosen_ = index;
    is_choice_deferred_ = sessions_.replay() != nullptr;
    if (!is_choice_deferred_) current().choose();
}

void Toolbox::choose(std::string_view name) {
    std::array<std::string_view, kToolWords.size()> names;
    std::ranges::transform(kToolWords, names.begin(), &ActionWords::name);
    const std::optional<std::size_t> index = find_name(name, names);
    if (!index) throw Error({sessions_.live().scene().source}, unknown_name("tool", name, names));
    choose(*index);
}

void Toolbox::update(double seconds) {
    if (Tool* last = std::exchange(last_, &current()); last != nullptr && last != last_)
        last->cancel();
    if (sessions_.replay() == nullptr && std::exchange(is_choice_deferred_, false))
        current().choose();
    current().update(seconds);
}

}  // namespace choron
