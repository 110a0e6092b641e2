#pragma once

#include <string>
#include <string_view>

namespace choron {

/// On one line.
std::string to_base64(std::string_view bytes);

}  // namespace choron
