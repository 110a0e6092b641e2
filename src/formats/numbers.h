#pragma once

#include <cstdint>
#include <string_view>

#include "formats/lines.h"
#include "math/types.h"

// For the formats that hold the same numbers either as text or as bytes.

namespace choron {

struct NumberType {
    enum class Kind : std::uint8_t { kSigned, kUnsigned, kFloat };

    /// By any name that PLY, VTK or G4MF has for it, in lower case. Throws at `place` otherwise.
    static NumberType named(std::string_view name, const Place& place);

    Kind kind;
    std::size_t size;
};

inline constexpr NumberType kInt32{NumberType::Kind::kSigned, 4};
inline constexpr NumberType kUint32{NumberType::Kind::kUnsigned, 4};
inline constexpr NumberType kUint64{NumberType::Kind::kUnsigned, 8};
inline constexpr NumberType kFloat32{NumberType::Kind::kFloat, 4};
inline constexpr NumberType kFloat64{NumberType::Kind::kFloat, 8};

enum class Encoding : std::uint8_t { kText, kLittleEndian, kBigEndian };

/// The number that the bytes start with.
double decode(std::string_view bytes, NumberType type, Encoding order = Encoding::kLittleEndian);

struct Numbers {
    /// These throw unless the next number is `what`. Text has no use for the type.
    long long integer(NumberType type, std::string_view what) const;
    long long count(NumberType type, std::string_view what) const;
    double coordinate(NumberType type) const;

    /// Three coordinates.
    Vec4 point(NumberType type = kFloat64) const;

    /// Of what does not make the shape. A word that is no number gives 0.
    float any(NumberType type) const;

    Lines& lines;
    Encoding encoding = Encoding::kText;
};

}  // namespace choron
