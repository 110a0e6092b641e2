#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace choron::test {

/// A file of the project, by its path from the top.
std::filesystem::path project_file(std::string_view path);

/// A file in tests/fixtures.
std::filesystem::path fixture(std::string_view name);

/// The folder of public sample meshes, which may be absent.
std::filesystem::path samples_folder();

struct Outcome {
    int status;
    std::string out;
    std::string err;

    nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// An empty temporary folder in which to run the real program.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    std::filesystem::path operator/(std::string_view name) const { return folder_ / name; }

    /// Returns the file's whole path.
    std::string write(std::string_view name, std::string_view text) const;

    /// Runs `choron ARGUMENTS` through the shell, with no display. `environment` is as for env(1).
    Outcome choron(std::string_view arguments, std::string_view environment = "") const;

    /// Runs shell commands there, in which $CHORON is the program.
    Outcome shell(std::string_view commands) const;

    /// The names of what it holds, hidden files too, in order.
    std::vector<std::string> files() const;

private:
    std::filesystem::path folder_;
};

}  // namespace choron::test
