#include "formats/colouring.h"

#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "base/files.h"
#include "base/notices.h"
#include "base/text.h"

namespace choron {

Texture2D Texture2D::of_bytes(std::string_view bytes) {
    constexpr double kMostPixels = 8192.0 * 8192.0;
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0 ||
        1.0 * width * height > kMostPixels)
        return {};
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(data, size, &width, &height, nullptr, 3), &stbi_image_free);
    if (!pixels || width < 1 || height < 1) return {};
    return {width, height, {pixels.get(), pixels.get() + 3L * width * height}};
}

Texture2D Texture2D::named_in(const std::filesystem::path& model, std::string name) {
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path given(name);
    for (const std::filesystem::path& own :
         {given, given.filename(), "textures" / given.filename()}) {
        if (std::error_code absent;
            std::filesystem::is_regular_file(model.parent_path() / own, absent))
            return of_bytes(read_file(model.parent_path() / own));
    }
    Listener::warn({model.string()},
                   "its texture " + quoted_word(given.filename().string()) + " is not beside it");
    return {};
}

Eigen::Array3f Texture2D::at(const Eigen::Vector2f& uv) const {
    const auto texel = [](float place, int count) {
        const float part = std::isfinite(place) ? place - std::floor(place) : 0.0F;
        return std::min(count - 1, static_cast<int>(part * static_cast<float>(count)));
    };
    const long index = texel(uv.x(), width) + long{width} * (height - 1 - texel(uv.y(), height));
    return Eigen::Array<std::uint8_t, 3, 1>(&bytes[3 * index]).cast<float>() / 255.0F;
}

}  // namespace choron
