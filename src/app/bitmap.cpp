#include "app/bitmap.h"

#include <stb_image.h>

namespace choron {

Bitmap::Bitmap(std::string_view bytes)
    : pixels(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                   static_cast<int>(bytes.size()), &extent.width, &extent.height,
                                   nullptr, 4),
             stbi_image_free) {}

}  // namespace choron
