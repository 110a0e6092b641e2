#include "recording/motion.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace choron {
namespace {

using Count = std::uint64_t;

/// Two residuals that are under 15 in zigzag code share a byte. Any others follow this byte in
/// full.
constexpr Count kSmall = 15;
constexpr unsigned char kInFull = 0xff;
constexpr std::size_t kLongestVarint = 10;

/// 0, -1, 1, -2 and so on become 0, 1, 2, 3.
Count to_zigzag(Count number) {
    return number << 1U ^ (Count{0} - (number >> 63U));
}

Count from_zigzag(Count number) {
    return number >> 1U ^ (Count{0} - (number & 1U));
}

/// LEB128: seven bits a byte, the lowest first.
char* put_varint(char* out, Count number) {
    for (; number >= 0x80U; number >>= 7U) *out++ = static_cast<char>(number | 0x80U);
    *out++ = static_cast<char>(number);
    return out;
}

void append_varint(std::string& bytes, Count number) {
    std::array<char, kLongestVarint> buffer{};
    bytes.append(buffer.data(), put_varint(buffer.data(), number) - buffer.data());
}

char* put_pair(char* out, Count first, Count second) {
    const bool is_small = std::max(first, second) < kSmall;
    *out++ = static_cast<char>(is_small ? first << 4U | second : kInFull);
    return is_small ? out : put_varint(put_varint(out, first), second);
}

/// Past the end there are zeros.
Count take_byte(std::string_view& bytes) {
    if (bytes.empty()) return 0;
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    return byte;
}

Count take_varint(std::string_view& bytes) {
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
    const Count first = take_varint(bytes);
    return {first, take_varint(bytes)};
}

/// Below 2^51, adding this leaves the nearest whole number in a double's low bits.
Count rounded(double number) {
    constexpr double kRounder = 0x1.8p52;
    return std::bit_cast<Count>(number + kRounder) - std::bit_cast<Count>(kRounder);
}

/// A thin body gets a quantum to suit its cells, and a far one a quantum that `rounded` can count.
int quantum_exponent(const Body& body, const Solid& solid, const Points& x, const Points& v,
                     double time_step) {
    const double fine =
        std::min(0x1p-15 * body.rest_box.size().maxCoeff(), 0x1p-11 * solid.cell_size);
    const double largest = x.cwiseAbs().cwiseMax(time_step * v.cwiseAbs()).maxCoeff();
    return std::ilogb(std::max(fine, 0x1p-49 * largest));
}

}  // namespace

Points markers_of(const Solid& solid) {
    const Box& bounds = solid.rest_bounds;
    Points arms(4, 5);
    arms << Mat4::Identity(), Vec4::Constant((1.0 - std::sqrt(5.0)) / 4.0);
    arms.colwise() -= Vec4(arms.rowwise().mean());
    return (2.0 * bounds.size().norm() * arms).colwise() + bounds.centre();
}

void MotionCoder::encode(const State& state, std::string& bytes) {
    const double h = state.settings.time_step;
    auto old = std::exchange(last_, {});
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            Points marker_x;
            Points marker_v;
            if (piece.pose) {
                marker_x = piece.pose->positions(markers_of(*piece.solid));
                marker_v = piece.pose->velocities(markers_of(*piece.solid));
            }
            const Points& x = piece.pose ? marker_x : piece.x();
            const Points& v = piece.pose ? marker_v : piece.v();
            const int exponent = quantum_exponent(body, *piece.solid, x, v, h);
            const Key key{static_cast<Count>(body.id), static_cast<Count>(piece.id),
                          to_zigzag(static_cast<Count>(exponent))};
            append_varint(bytes, x.cols());
            for (const Count number : key) append_varint(bytes, number);
            encode_piece(x, v, std::ldexp(1.0, -exponent), h, last_[key] = std::move(old[key]),
                         bytes);
        }
    }
    append_varint(bytes, 0);  // a piece with no vertices ends the step
}

// This is most of what recording costs. It works in batches, whose first loop is vectorised.
void MotionCoder::encode_piece(const Points& positions, const Points& velocities, double scale,
                               double h, std::vector<Counts>& counts, std::string& bytes) {
    constexpr std::size_t kBatch = 256;
    const std::size_t known = counts.size();
    counts.resize(positions.size());

    // The last vertex of the batch before comes first.
    std::array<Counts, 4 + kBatch> residuals;
    std::array<char, kBatch * (1 + 2 * kLongestVarint)> buffer;
    for (std::size_t first = 0; first < counts.size();) {
        const bool is_known = first < known;
        const std::size_t size =
            std::min(kBatch, std::min(is_known ? known : SIZE_MAX, counts.size()) - first);
        const Count move_mask = is_known ? ~Count{0} : 0;
        const double* const x = positions.data() + first;
        const double* const v = velocities.data() + first;
        Counts* const last = &counts[first];
        for (std::size_t i = 0; i < size; ++i) {
            const Counts now{rounded(scale * x[i]), rounded(scale * h * v[i])};
            const Count moved = now.x - last[i].x;
            residuals[4 + i] = {moved - last[i].move, now.move - (moved & move_mask)};
            last[i] = now;
        }
        char* out = buffer.data();
        for (std::size_t i = 0; i < size; ++i) {
            out = put_pair(out, to_zigzag(residuals[4 + i].x - residuals[i].x),
                           to_zigzag(residuals[4 + i].move - residuals[i].move));
        }
        bytes.append(buffer.data(), out - buffer.data());
        std::copy_n(&residuals[size], 4, residuals.begin());
        first += size;
    }
}

std::vector<MotionCoder::PieceMotion> MotionCoder::decode(std::string_view& bytes) {
    std::vector<PieceMotion> pieces;
    auto old = std::exchange(last_, {});
    for (Count vertices = 0;
         (vertices = take_varint(bytes)) != 0 && vertices <= bytes.size() / 4;) {
        Key key;
        for (Count& number : key) number = take_varint(bytes);
        const double quantum = std::ldexp(1.0, static_cast<int>(from_zigzag(key[2])));
        const auto in_metres = [&](Count count) {
            return quantum * static_cast<double>(static_cast<std::int64_t>(count));
        };

        std::vector<Counts>& counts = last_[key] = std::move(old[key]);
        const std::size_t known = counts.size();
        counts.resize(4 * vertices);
        PieceMotion& piece =
            pieces.emplace_back(PieceMotion{Points(4, vertices), Points(4, vertices)});
        std::array<Counts, 4> residuals;
        std::size_t i = 0;
        for (Counts& last : counts) {
            Counts& residual = residuals[i % 4];
            const auto [x_change, move_change] = take_pair(bytes);
            residual = {residual.x + from_zigzag(x_change),
                        residual.move + from_zigzag(move_change)};
            const Count x = last.x + last.move + residual.x;
            last = {x, residual.move + (i < known ? x - last.x : 0)};
            piece.x.data()[i] = in_metres(last.x);
            piece.moves.data()[i++] = in_metres(last.move);
        }
    }
    return pieces;
}

}  // namespace choron
