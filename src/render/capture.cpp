#include "render/capture.h"

#include <stb_image_write.h>

#include <algorithm>
#include <new>

#include "render/renderer.h"

namespace choron {

Image read_pixels(const Canvas& picture, bool has_alpha) {
    picture.bind();
    const auto [width, height] = picture.extent();
    std::vector<std::array<std::uint8_t, 4>> read(static_cast<std::size_t>(width) * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, read.data());

    // OpenGL's rows run from the bottom, and the picture's colours are premultiplied.
    Image image{picture.extent()};
    image.pixels.reserve(read.size());
    for (std::size_t y = height; y-- > 0;) {
        for (const auto [red, green, blue, alpha] : std::span(read).subspan(y * width, width)) {
            Image::Pixel& pixel = image.pixels.emplace_back(Image::Pixel{red, green, blue});
            if (!has_alpha) continue;
            image.alphas.push_back(alpha);
            for (std::uint8_t& part : pixel)
                part =
                    static_cast<std::uint8_t>(std::min(255, 255 * part / std::max<int>(alpha, 1)));
        }
    }
    return image;
}

Image capture(const Snapshot& snapshot, const View& view, Extent extent, const Gesture& gesture,
              const Display& display) {
    Renderer renderer(Quality::kFine);
    return read_pixels(renderer.draw(
        {snapshot, view.frame(), camera_for(view, snapshot), display, gesture}, extent));
}

std::string encode_png(const Image& image) {
    std::string bytes;
    const auto append = [](void* context, void* data, int size) {
        static_cast<std::string*>(context)->append(static_cast<const char*>(data), size);
    };
    const auto [width, height] = image.extent;
    std::vector<std::array<std::uint8_t, 4>> with_alpha(image.alphas.size());
    for (std::size_t i = 0; i < with_alpha.size(); ++i)
        with_alpha[i] = {image.pixels[i][0], image.pixels[i][1], image.pixels[i][2],
                         image.alphas[i]};
    const void* pixels =
        with_alpha.empty() ? static_cast<const void*>(image.pixels.data()) : with_alpha.data();
    if (stbi_write_png_to_func(append, &bytes, width, height, with_alpha.empty() ? 3 : 4, pixels,
                               0) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

}  // namespace choron
