#pragma once

#include <string>
#include <string_view>

namespace choron {

/// On one line.
std::string to_base64(std::string_view bytes);

/// Several runs may follow each other, each with its own padding.
std::string from_base64(std::string_view text);

}  // namespace choron
