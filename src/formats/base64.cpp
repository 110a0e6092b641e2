#include "formats/base64.h"

extern "C" {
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

}  // namespace choron
