#include "base/error.h"

#include <fmt/core.h>

#include <new>

namespace choron {

Error::Error(const Place& place, const std::string& cause)
    : std::runtime_error(place.line > 0 ? fmt::format("{}:{}: {}", place.file, place.line, cause)
                                        : fmt::format("{}: {}", place.file, cause)) {}

std::string describe(const std::exception& exception) {
    if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
        return "out of memory; ask for fewer elements";
    }
    return exception.what();
}

}  // namespace choron
