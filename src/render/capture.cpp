#include "render/capture.h"

#include <stb_image_write.h>

#include <algorithm>
#include <new>

#include "render/renderer.h"

namespace choron {

Image read_pixels(const Canvas& picture) {
    picture.bind();
    const Extent extent = picture.extent();
    const auto [width, height] = extent;
    Image image{extent, std::vector<Image::Pixel>(static_cast<std::size_t>(width) * height)};
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glReadPixels(0, 0, width, height, GL_RGB, GL_UNSIGNED_BYTE, image.pixels.data());

    // OpenGL's rows run from the bottom.
    const auto row = [&](std::ptrdiff_t y) { return image.pixels.begin() + y * extent.width; };
    for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(height - 1 - y));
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
    if (stbi_write_png_to_func(append, &bytes, width, height, 3, image.pixels.data(), 0) == 0) {
        throw std::bad_alloc();
    }
    return bytes;
}

}  // namespace choron
