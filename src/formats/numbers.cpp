#include "formats/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text.h"

namespace choron {
namespace {

/// An IEEE float of one or two bytes.
double small_float(std::uint64_t bits, unsigned exponent_bits, unsigned fraction_bits) {
    const unsigned top = (1U << exponent_bits) - 1;
    const auto exponent = static_cast<unsigned>(bits >> fraction_bits) & top;
    if (exponent == top) return std::numeric_limits<double>::quiet_NaN();
    const std::uint64_t one = std::uint64_t{1} << fraction_bits;
    const double size = std::ldexp(
        static_cast<double>(bits % one + (exponent == 0 ? 0 : one)),
        static_cast<int>(std::max(exponent, 1U)) - static_cast<int>(top / 2 + fraction_bits));
    return bits >> (exponent_bits + fraction_bits) == 0 ? size : -size;
}

}  // namespace

NumberType NumberType::named(std::string_view name, const Place& place) {
    constexpr std::array<std::array<std::string_view, 4>, 3> kNames{{
        {" int8 char ", " int16 short ", " int32 int vtkidtype vtktypeint32 ",
         " int64 long vtktypeint64 "},
        {" uint8 uchar unsigned_char ", " uint16 ushort unsigned_short ",
         " uint32 uint unsigned_int vtktypeuint32 ", " uint64 unsigned_long vtktypeuint64 "},
        {" float8 ", " float16 ", " float32 float ", " float64 double "},
    }};
    const std::string word = fmt::format(" {} ", name);
    for (std::size_t i = 0; i < 12; ++i) {
        if (kNames[i / 4][i % 4].find(word) != std::string_view::npos)
            return {static_cast<Kind>(i / 4), std::size_t{1} << i % 4};
    }
    throw Error(place,
                fmt::format("{} is not a type of number that can be read", quoted_word(name)));
}

double decode(std::string_view bytes, NumberType type, Encoding order) {
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < type.size; ++i) {
        const char byte = bytes[order == Encoding::kBigEndian ? i : type.size - 1 - i];
        bits = bits << 8U | static_cast<unsigned char>(byte);
    }
    if (type.kind == NumberType::Kind::kUnsigned) return static_cast<double>(bits);
    if (type.kind == NumberType::Kind::kSigned) {
        const std::uint64_t sign = std::uint64_t{1} << (8 * type.size - 1) % 64;
        return static_cast<double>(static_cast<std::int64_t>((bits ^ sign) - sign));
    }
    switch (type.size) {
        case 1: return small_float(bits, 4, 3);
        case 2: return small_float(bits, 5, 10);
        case 4: return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        default: return std::bit_cast<double>(bits);
    }
}

long long Numbers::integer(NumberType type, std::string_view what) const {
    if (encoding == Encoding::kText) return lines.integer(what);
    const double value = decode(lines.bytes(type.size), type, encoding);
    if (std::abs(value) < 1e18) return static_cast<long long>(value);
    throw lines.error(fmt::format("expected {}, but found {}", what, value));
}

long long Numbers::count(NumberType type, std::string_view what) const {
    return lines.checked_count(integer(type, what), what);
}

double Numbers::coordinate(NumberType type) const {
    if (encoding == Encoding::kText) return lines.real("a finite coordinate");
    const double value = decode(lines.bytes(type.size), type, encoding);
    if (std::isfinite(value)) return value;
    throw lines.error(fmt::format("expected a finite coordinate, but found {}", value));
}

Vec4 Numbers::point(NumberType type) const {
    Vec4 x = Vec4::Zero();
    for (int axis = 0; axis < 3; ++axis) x[axis] = coordinate(type);
    return x;
}

float Numbers::any(NumberType type) const {
    if (encoding != Encoding::kText)
        return static_cast<float>(
            std::clamp(decode(lines.bytes(type.size), type, encoding), -1e30, 1e30));
    const std::string_view word = lines.word();
    if (word.empty()) throw lines.error("expected another number, but the file is cut off");
    float value = 0.0F;
    std::from_chars(word.begin(), word.end(), value);
    return value;
}

}  // namespace choron
