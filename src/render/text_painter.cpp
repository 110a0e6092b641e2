#include "render/text_painter.h"

#include <stb_truetype.h>

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>

#include "base/embedded.h"

namespace choron {

std::span<const EmbeddedFile> font_files();

std::string_view font_bytes() {
    return font_files().front().bytes;
}

namespace {

constexpr std::size_t kMostLinesKept = 256;
constexpr int kWidestLine = 16384;

/// Accents and tails reach beyond a line, by less than this part of its height.
constexpr double kOverhang = 0.25;

const stbtt_fontinfo& font() {
    static const stbtt_fontinfo info = [] {
        stbtt_fontinfo own{};
        stbtt_InitFont(&own, reinterpret_cast<const unsigned char*>(font_bytes().data()), 0);
        return own;
    }();
    return info;
}

/// As far as it is UTF-8.
std::u32string code_points(std::string_view words) {
    std::u32string points(words.size(), U'\0');
    std::mbstate_t state{};
    const auto* bytes = reinterpret_cast<const char8_t*>(words.data());
    const char8_t* read = nullptr;
    char32_t* written = nullptr;
    std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic())
        .in(state, bytes, bytes + words.size(), read, points.data(), points.data() + points.size(),
            written);
    points.resize(written - points.data());
    return points;
}

/// Visits each glyph with the pen's place, and returns where the pen ends.
template <class Visit>
double lay_out(std::string_view words, float scale, const Visit& visit) {
    double pen = 0.0;
    for (const char32_t point : code_points(words)) {
        const int glyph = stbtt_FindGlyphIndex(&font(), static_cast<int>(std::max(point, U' ')));
        visit(glyph, pen);
        int advance = 0;
        stbtt_GetGlyphHMetrics(&font(), glyph, &advance, nullptr);
        pen += scale * static_cast<float>(advance);
    }
    return pen;
}

using Coverage = Eigen::Array<unsigned char, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

void stamp(int glyph, const Vec2& pen, float scale, Coverage& image) {
    const auto shift = static_cast<float>(pen.x() - std::floor(pen.x()));
    Eigen::Array2i low;
    Eigen::Array2i high;
    stbtt_GetGlyphBitmapBoxSubpixel(&font(), glyph, scale, scale, shift, 0.0F, &low.x(), &low.y(),
                                    &high.x(), &high.y());
    const Eigen::Array2i size = high - low;
    const Eigen::Array2i corner = pen.array().floor().cast<int>() + low;
    if ((size <= 0).any() || (corner < 0).any() || corner.x() + size.x() > image.cols() ||
        corner.y() + size.y() > image.rows())
        return;
    Coverage own(size.y(), size.x());
    stbtt_MakeGlyphBitmapSubpixel(&font(), own.data(), size.x(), size.y(), size.x(), scale, scale,
                                  shift, 0.0F, glyph);
    auto block = image.block(corner.y(), corner.x(), size.y(), size.x());
    block = block.max(own);
}

}  // namespace

void TextPainter::begin(const Canvas& picture, int line_height) {
    line_height_ = line_height;
    picture.bind();
    program_.use();
    program_.set("picture", Vec4(picture.extent().width, picture.extent().height, 0.0, 0.0));
    glBindVertexArray(no_inputs_.name());
}

double TextPainter::width_of(std::string_view words) const {
    return lay_out(words, stbtt_ScaleForPixelHeight(&font(), static_cast<float>(line_height_)),
                   [](int, double) {});
}

std::vector<std::string> TextPainter::wrapped(const std::string& text, double width) const {
    std::vector<std::string> lines;
    std::istringstream paragraphs(text);
    for (std::string paragraph; std::getline(paragraphs, paragraph);) {
        const double whole = width_of(paragraph);
        const double even = whole / std::ceil(whole / width + 1e-9);
        std::istringstream words(paragraph);
        lines.emplace_back();
        for (std::string word; std::getline(words, word, ' ');) {
            std::string& line = lines.back();
            const double before = width_of(line);
            const double after = before + width_of(" " + word);
            if (line.empty() || (after <= width && before < even)) {
                line += (line.empty() ? "" : " ") + word;
            } else {
                lines.push_back(word);
            }
        }
    }
    return lines;
}

const TextPainter::Line& TextPainter::line_of(std::string_view words) const {
    if (lines_.size() > kMostLinesKept) lines_.clear();
    const auto [entry, is_new] = lines_.try_emplace({line_height_, std::string(words)});
    Line& line = entry->second;
    glBindTexture(GL_TEXTURE_2D, line.texture.name());
    if (!is_new) return line;

    const float scale = stbtt_ScaleForPixelHeight(&font(), static_cast<float>(line_height_));
    const double margin = std::ceil(kOverhang * line_height_);
    line.size = {std::min<double>(kWidestLine, std::ceil(width_of(words) + 2.0 * margin)),
                 line_height_ + 2.0 * margin};
    Coverage image = Coverage::Zero(std::lround(line.size.y()), std::lround(line.size.x()));
    lay_out(words, scale, [&](int glyph, double pen) {
        stamp(glyph, {margin + pen, margin + std::round(0.8 * line_height_)}, scale, image);
    });
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, static_cast<GLsizei>(image.cols()),
                 static_cast<GLsizei>(image.rows()), 0, GL_RED, GL_UNSIGNED_BYTE, image.data());
    check_allocation("a line of text", image.size());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return line;
}

void TextPainter::write(std::string_view words, const Vec2& corner, const Vec4& paint) const {
    const Line& line = line_of(words);
    const Vec2 start = corner.array().round() - std::ceil(kOverhang * line_height_);
    program_.set("is_text", 1);
    program_.set("paint", paint);
    program_.set("area", (Vec4() << start, start + line.size).finished());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void TextPainter::write_centred(std::string_view words, const Vec2& middle,
                                const Vec4& paint) const {
    write(words, middle - Vec2(width_of(words), line_height_) / 2.0, paint);
}

void TextPainter::plate(const Vec2& corner, const Vec2& size, const Vec4& paint,
                        double rounding) const {
    program_.set("is_text", 0);
    program_.set("paint", paint);
    program_.set("rounding", rounding);
    program_.set("area", (Vec4() << corner, corner + size).finished());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

}  // namespace choron
