#include "base/input_guard.h"

#include <fmt/core.h>

#include <cassert>
#include <mutex>
#include <set>

#include "base/error.h"

namespace choron {
namespace {

struct GuardedInputs {
    std::mutex mutex;
    bool has_guard = false;
    std::set<std::filesystem::path> paths;
};

GuardedInputs& guarded_inputs() {
    static GuardedInputs inputs;
    return inputs;
}

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
    std::error_code absent;
    return std::filesystem::equivalent(one, other, absent);
}

}  // namespace

InputGuard::InputGuard() {
    GuardedInputs& inputs = guarded_inputs();
    const std::scoped_lock lock(inputs.mutex);
    assert(!inputs.has_guard);
    inputs.has_guard = true;
}

InputGuard::~InputGuard() {
    GuardedInputs& inputs = guarded_inputs();
    const std::scoped_lock lock(inputs.mutex);
    inputs.has_guard = false;
    inputs.paths.clear();
}

void InputGuard::add(const std::filesystem::path& input) {
    GuardedInputs& inputs = guarded_inputs();
    const std::scoped_lock lock(inputs.mutex);
    if (inputs.has_guard) inputs.paths.insert(input);
}

bool InputGuard::remove(const std::filesystem::path& file) {
    GuardedInputs& inputs = guarded_inputs();
    const std::scoped_lock lock(inputs.mutex);
    return std::erase_if(inputs.paths,
                         [&](const auto& input) { return is_same_file(input, file); }) > 0;
}

void InputGuard::check(const std::filesystem::path& output) {
    GuardedInputs& inputs = guarded_inputs();
    const std::scoped_lock lock(inputs.mutex);
    for (const std::filesystem::path& input : inputs.paths) {
        if (!is_same_file(input, output)) continue;
        throw Error({output.string()},
                    fmt::format("the output would replace {}, which this command reads; choose "
                                "another name",
                                input.string()));
    }
}

}  // namespace choron
