#pragma once

#include <exception>
#include <stdexcept>
#include <string>

namespace choron {

/// Where some input came from. Lines count from 1; 0 stands for the whole file.
struct Place {
    std::string file;
    int line = 0;
};

/// Bad input or a failed run, in words meant for the user. Broken invariants assert instead.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error(cause) {}

    /// Reads "FILE:LINE: cause".
    Error(const Place& place, const std::string& cause);
};

/// What to tell the user about an exception of any kind.
std::string describe(const std::exception& exception);

}  // namespace choron
