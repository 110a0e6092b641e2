#include "formats/uri.h"

#include <charconv>

namespace choron {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    while (!text.empty()) {
        unsigned char byte = 0;
        const bool is_escape =
            text.size() >= 3 && text[0] == '%' &&
            std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
        decoded += is_escape ? static_cast<char>(byte) : text[0];
        text.remove_prefix(is_escape ? 3 : 1);
    }
    return decoded;
}

}  // namespace

std::string path_of_uri(const std::string& uri, const std::filesystem::path& folder) {
    const std::string decoded = percent_decoded(uri);
    std::error_code absent;
    return std::filesystem::is_regular_file(folder / decoded, absent) ? decoded : uri;
}

}  // namespace choron
