#pragma once

#include <cstdlib>
#include <string>

namespace choron::test {

/// A number that an environment variable may change, as for a longer run.
inline int setting(const char* name, int usual) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::stoi(text) : usual;
}

}  // namespace choron::test
