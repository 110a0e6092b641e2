#include "support/program.h"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>

#include "base/error.h"
#include "base/files.h"

namespace choron::test {

std::filesystem::path project_file(std::string_view path) {
    return std::filesystem::path(CHORON_SOURCE) / path;
}

std::filesystem::path fixture(std::string_view name) {
    return project_file("tests/fixtures") / name;
}

std::filesystem::path samples_folder() {
    return CHORON_SAMPLES;
}

Scratch::Scratch() {
    std::string pattern = std::filesystem::temp_directory_path() / "choron-test-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make a temporary folder");
    folder_ = pattern;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(std::string_view name, std::string_view text) const {
    std::filesystem::create_directories((folder_ / name).parent_path());
    write_file(folder_ / name, text);
    return folder_ / name;
}

Outcome Scratch::choron(std::string_view arguments, std::string_view environment) const {
    return shell(fmt::format("env {} \"$CHORON\" {}", environment, arguments));
}

Outcome Scratch::shell(std::string_view commands) const {
    const std::string command =
        fmt::format("cd '{}' && unset DISPLAY WAYLAND_DISPLAY && CHORON='{}' && ({}) >.out 2>.err",
                    folder_.string(), CHORON_PROGRAM, commands);
    // NOLINTNEXTLINE(bugprone-command-processor): the tests type commands as a person would
    const int status = std::system(command.c_str());
    Outcome outcome{WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(folder_ / ".out"),
                    read_file(folder_ / ".err")};
    for (const char* name : {".out", ".err"}) std::filesystem::remove(folder_ / name);
    return outcome;
}

std::vector<std::string> Scratch::files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder_))
        names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
}

}  // namespace choron::test
