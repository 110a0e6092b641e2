#include "recording/motion.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

using Count = std::uint64_t;

/// Seven bits a byte, with the sign in the lowest, so that small numbers take one byte.
constexpr std::size_t kLongestNumber = 10;

char* put_number(char* out, Count number) {
    Count rest = number << 1U ^ (Count{0} - (number >> 63U));
    for (; rest >= 0x80U; rest >>= 7U) *out++ = static_cast<char>(rest | 0x80U);
    *out++ = static_cast<char>(rest);
    return out;
}

Count take_number(std::string_view& bytes) {
    Count number = 0;
    for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += 7) {
        const Count byte = static_cast<unsigned char>(bytes.front());
        bytes.remove_prefix(1);
        number |= (byte & 0x7fU) << shift;
        if (byte < 0x80U) break;
    }
    return number >> 1U ^ (Count{0} - (number & 1U));
}

template <class Numbers>
void put_differences(std::string& bytes, const Numbers& numbers) {
    std::array<char, 4096> buffer;
    char* out = buffer.data();
    Count last = 0;
    for (const Count number : std::span(numbers.data(), numbers.size())) {
        out = put_number(out, number - std::exchange(last, number));
        if (out + kLongestNumber > buffer.end())
            bytes.append(buffer.data(), std::exchange(out, buffer.data()));
    }
    bytes.append(buffer.data(), out);
}

template <class Numbers>
Numbers take_differences(std::string_view& bytes, Numbers numbers) {
    Count last = 0;
    for (Count& number : std::span(numbers.data(), numbers.size()))
        number = last += take_number(bytes);
    return numbers;
}

/// A thin body gets a quantum to suit its cells, and a far one a quantum that its doubles have.
int quantum_exponent(const Body& body, const Piece& piece, double time_step) {
    const double fine =
        std::min(0x1p-15 * body.rest_box.size().maxCoeff(), 0x1p-11 * piece.solid->cell_size);
    const double largest =
        std::max(piece.x.cwiseAbs().maxCoeff(), time_step * piece.v.cwiseAbs().maxCoeff());
    return std::ilogb(std::max(fine, 0x1p-52 * largest));
}

}  // namespace

std::pair<MotionCoder::Quantised, Eigen::Index> MotionCoder::recall(const Key& key,
                                                                    Eigen::Index vertices) {
    Quantised last = std::move(last_[key]);
    const Eigen::Index known = std::min(last.x.rows(), vertices);
    last.x.conservativeResizeLike(Counts::Zero(vertices, 4));
    last.moves.conservativeResizeLike(Counts::Zero(vertices, 4));
    return {std::move(last), known};
}

void MotionCoder::encode(const State& state, std::string& bytes) {
    const auto rounded = [](const Points& points, double scale) -> Counts {
        return points.transpose().array().unaryExpr([scale](double x) {
            return static_cast<Count>(static_cast<std::int64_t>(scale * x + std::copysign(0.5, x)));
        });
    };
    const double h = state.settings.time_step;
    std::map<Key, Quantised> all;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            const int exponent = quantum_exponent(body, piece, h);
            const Key key{static_cast<Count>(body.id), static_cast<Count>(piece.id),
                          static_cast<Count>(exponent)};
            put_differences(bytes, std::array{static_cast<Count>(piece.x.cols())});
            put_differences(bytes, key);

            Quantised now{rounded(piece.x, std::ldexp(1.0, -exponent)),
                          rounded(piece.v, std::ldexp(h, -exponent))};
            const auto [last, known] = recall(key, piece.x.cols());
            Counts move_errors = now.moves;
            move_errors.topRows(known) -= (now.x - last.x).topRows(known);
            put_differences(bytes, Counts(now.x - last.x - last.moves));
            put_differences(bytes, move_errors);
            all[key] = std::move(now);
        }
    }
    bytes += '\0';  // a piece with no vertices ends the step
    last_ = std::move(all);
}

std::vector<MotionCoder::PieceMotion> MotionCoder::decode(std::string_view& bytes) {
    std::vector<PieceMotion> pieces;
    std::map<Key, Quantised> all;
    for (Count count = 0; (count = take_number(bytes)) != 0 && count <= bytes.size() / 8;) {
        const auto vertices = static_cast<Eigen::Index>(count);
        const Key key = take_differences(bytes, Key());
        const auto [last, known] = recall(key, vertices);
        Quantised now{take_differences(bytes, Counts(vertices, 4)) + last.x + last.moves,
                      take_differences(bytes, Counts(vertices, 4))};
        now.moves.topRows(known) += (now.x - last.x).topRows(known);

        const auto scaled = [quantum =
                                 std::ldexp(1.0, static_cast<int>(key[2]))](const Counts& counts) {
            return Points(quantum *
                          counts.cast<std::int64_t>().cast<double>().matrix().transpose());
        };
        pieces.push_back({scaled(now.x), scaled(now.moves)});
        all[key] = std::move(now);
    }
    last_ = std::move(all);
    return pieces;
}

}  // namespace choron
