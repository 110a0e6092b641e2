#include "formats/base64.h"

#include <algorithm>

extern "C" {
#include <b64/cdecode.h>
#include <b64/cencode.h>
}

namespace choron {

std::string to_base64(std::string_view bytes) {
    std::string text(2 * bytes.size() + 8, '\0');
    base64_encodestate state;
    base64_init_encodestate(&state);
    const int size =
        base64_encode_block(bytes.data(), static_cast<int>(bytes.size()), text.data(), &state);
    text.resize(size + base64_encode_blockend(&text[size], &state));
    std::erase(text, '\n');
    return text;
}

std::string from_base64(std::string_view text) {
    std::string bytes(text.size() + 1, '\0');
    std::size_t size = 0;
    while (!text.empty()) {
        const std::string_view run = text.substr(0, std::min(text.find('='), text.size() - 1) + 1);
        base64_decodestate state;
        base64_init_decodestate(&state);
        size += base64_decode_block(run.data(), static_cast<int>(run.size()), &bytes[size], &state);
        text.remove_prefix(run.size());
    }
    bytes.resize(size);
    return bytes;
}

}  // namespace choron
