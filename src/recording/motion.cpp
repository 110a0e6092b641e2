#include "recording/motion.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace choron {
namespace {

using Count = std::uint64_t;

/// Two errors that are under 15 once folded share a byte. Any others follow this byte in full.
constexpr Count kSmall = 15;
constexpr unsigned char kInFull = 0xff;
constexpr std::size_t kLongestNumber = 10;

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
Count folded(Count number) {
    return number << 1U ^ (Count{0} - (number >> 63U));
}

Count unfolded(Count number) {
    return number >> 1U ^ (Count{0} - (number & 1U));
}

/// Seven bits a byte.
char* put_number(char* out, Count number) {
    for (; number >= 0x80U; number >>= 7U) *out++ = static_cast<char>(number | 0x80U);
    *out++ = static_cast<char>(number);
    return out;
}

char* put_pair(char* out, Count first, Count second) {
    const bool is_small = std::max(first, second) < kSmall;
    *out++ = static_cast<char>(is_small ? first << 4U | second : kInFull);
    return is_small ? out : put_number(put_number(out, first), second);
}

/// Past the end there are zeros.
Count take_byte(std::string_view& bytes) {
    if (bytes.empty()) return 0;
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    return byte;
}

Count take_number(std::string_view& bytes) {
    Count number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const Count byte = take_byte(bytes);
        number |= (byte & 0x7fU) << shift;
        if (byte < 0x80U) break;
    }
    return number;
}

std::pair<Count, Count> take_pair(std::string_view& bytes) {
    const Count byte = take_byte(bytes);
    if (byte != kInFull) return {byte >> 4U, byte & 0xfU};
    const Count first = take_number(bytes);
    return {first, take_number(bytes)};
}

/// Below 2^51, adding this leaves the nearest whole number in a double's low bits.
Count rounded(double number) {
    constexpr double kShift = 0x1.8p52;
    return std::bit_cast<Count>(number + kShift) - std::bit_cast<Count>(kShift);
}

/// A thin body gets a quantum to suit its cells, and a far one a quantum that `rounded` can count.
int quantum_exponent(const Body& body, const Piece& piece, double time_step) {
    const double fine =
        std::min(0x1p-15 * body.rest_box.size().maxCoeff(), 0x1p-11 * piece.solid->cell_size);
    const double largest =
        std::max(piece.x.cwiseAbs().maxCoeff(), time_step * piece.v.cwiseAbs().maxCoeff());
    return std::ilogb(std::max(fine, 0x1p-49 * largest));
}

}  // namespace

void MotionCoder::encode(const State& state, std::string& bytes) {
    const double h = state.settings.time_step;
    std::array<char, 4096> buffer;
    char* out = buffer.data();
    const auto make_room = [&] {
        if (out + 8 * kLongestNumber < buffer.end()) return;
        bytes.append(buffer.data(), out);
        out = buffer.data();
    };

    auto old = std::exchange(last_, {});
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            const int exponent = quantum_exponent(body, piece, h);
            const Key key{static_cast<Count>(body.id), static_cast<Count>(piece.id),
                          folded(static_cast<Count>(exponent))};
            make_room();
            out = put_number(out, piece.x.cols());
            for (const Count number : key) out = put_number(out, number);

            std::vector<Counts>& counts = last_[key] = std::move(old[key]);
            const std::size_t known = counts.size();
            counts.resize(piece.x.size());
            const double scale = std::ldexp(1.0, -exponent);
            std::array<Counts, 4> errors;
            std::size_t i = 0;
            for (Counts& last : counts) {
                const Counts now{rounded(scale * piece.x.data()[i]),
                                 rounded(scale * h * piece.v.data()[i])};
                const Counts error{now.x - last.x - last.move,
                                   now.move - (i < known ? now.x - last.x : 0)};
                const Counts before = std::exchange(errors[i++ % 4], error);
                last = now;
                make_room();
                out = put_pair(out, folded(error.x - before.x), folded(error.move - before.move));
            }
        }
    }
    bytes.append(buffer.data(), put_number(out, 0));  // a piece with no vertices ends the step
}

std::vector<MotionCoder::PieceMotion> MotionCoder::decode(std::string_view& bytes) {
    std::vector<PieceMotion> pieces;
    auto old = std::exchange(last_, {});
    for (Count vertices = 0;
         (vertices = take_number(bytes)) != 0 && vertices <= bytes.size() / 4;) {
        Key key;
        for (Count& number : key) number = take_number(bytes);
        const double quantum = std::ldexp(1.0, static_cast<int>(unfolded(key[2])));
        const auto in_metres = [&](Count count) {
            return quantum * static_cast<double>(static_cast<std::int64_t>(count));
        };

        std::vector<Counts>& counts = last_[key] = std::move(old[key]);
        const std::size_t known = counts.size();
        counts.resize(4 * vertices);
        PieceMotion& piece =
            pieces.emplace_back(PieceMotion{Points(4, vertices), Points(4, vertices)});
        std::array<Counts, 4> errors;
        std::size_t i = 0;
        for (Counts& last : counts) {
            Counts& error = errors[i % 4];
            const auto [x_change, move_change] = take_pair(bytes);
            error = {error.x + unfolded(x_change), error.move + unfolded(move_change)};
            const Count x = last.x + last.move + error.x;
            last = {x, error.move + (i < known ? x - last.x : 0)};
            piece.x.data()[i] = in_metres(last.x);
            piece.moves.data()[i++] = in_metres(last.move);
        }
    }
    return pieces;
}

}  // namespace choron
