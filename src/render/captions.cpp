#include "render/captions.h"

#include <stb_truetype.h>

#include <array>
#include <cmath>
#include <vector>

#include "base/embedded.h"

namespace choron {

std::span<const EmbeddedFile> font_files();

std::string_view font_bytes() {
    return font_files().front().bytes;
}

struct Captions::Font {
    explicit Font(int height) : side(12 * height) {
        std::vector<unsigned char> image(static_cast<std::size_t>(side) * side);
        stbtt_BakeFontBitmap(reinterpret_cast<const unsigned char*>(font_bytes().data()), 0,
                             static_cast<float>(height), image.data(), side, side, ' ',
                             static_cast<int>(letters.size()), letters.data());
        glBindTexture(GL_TEXTURE_2D, texture.name());
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side, side, 0, GL_RED, GL_UNSIGNED_BYTE,
                     image.data());
        check_allocation("a font", image.size());
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }

    int side;
    std::array<stbtt_bakedchar, '~' - ' ' + 1> letters{};
    Texture texture;
};

Captions::Captions() = default;
Captions::~Captions() = default;

void Captions::begin(const Canvas& picture, int line_height) {
    if (line_height_ != line_height) font_ = std::make_unique<Font>(line_height);
    line_height_ = line_height;
    picture.bind();
    program_.use();
    program_.set("picture", Vec4(picture.extent().width, picture.extent().height, 0.0, 0.0));
    glBindVertexArray(no_inputs_.name());
    glBindTexture(GL_TEXTURE_2D, font_->texture.name());
}

double Captions::width_of(std::string_view words) const {
    double width = 0.0;
    for (const char letter : words) width += font_->letters.at(letter - ' ').xadvance;
    return width;
}

void Captions::write(std::string_view words, const Vec2& corner) const {
    program_.set("is_letter", 1);
    program_.set("paint", Vec4(0.92, 0.93, 0.96, 1.0));
    Eigen::Vector2f pen = (corner + Vec2(0.0, 0.8 * line_height_)).cast<float>();
    for (const char letter : words) {
        stbtt_aligned_quad quad;
        stbtt_GetBakedQuad(font_->letters.data(), font_->side, font_->side, letter - ' ', &pen.x(),
                           &pen.y(), &quad, 1);
        program_.set("area", Vec4(quad.x0, quad.y0, quad.x1, quad.y1));
        program_.set("letter", Vec4(quad.s0, quad.t0, quad.s1, quad.t1));
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    }
}

void Captions::plate(const Vec2& corner, const Vec2& size, const Vec4& paint,
                     double rounding) const {
    program_.set("is_letter", 0);
    program_.set("paint", paint);
    program_.set("rounding", rounding);
    program_.set("area", (Vec4() << corner, corner + size).finished());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace choron
