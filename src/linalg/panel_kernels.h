#pragma once

#include <array>
#include <span>
#include <vector>

namespace choron {

inline constexpr int kTileRows = 16;
inline constexpr int kMaxPanelWidth = 64;

/// A few consecutive columns of a Cholesky factor, with diagonal block L11 above L21, stored as
///
///     Q = [ inv(L11) ; -L21 inv(L11) ].
///
/// Forward substitution through them is then the product Q x, and backward substitution Q^T x:
/// no division, and no chain from one column to the next.
struct Panel {
    /// One column's entries in 16 consecutive rows. It fills a cache line.
    struct alignas(64) Strip {
        std::array<float, kTileRows> entries;
    };

    int first_column = 0;
    int width = 0;
    std::vector<Strip> strips;  ///< all columns of the first 16 rows, then of the next 16, ...

    /// The slots of the solve's vector that each row adds to on the way forward, and reads on the
    /// way back. Both are padded to whole tiles, with slots that hold zero.
    std::vector<int> forward_slots;
    std::vector<int> backward_slots;

    /// Q has `width` columns.
    template <class Matrix>
    void set_entries(const Matrix& Q) {
        strips.assign((Q.rows() + kTileRows - 1) / kTileRows * width, {});
        for (int column = 0; column < width; ++column) {
            for (int row = 0; row < Q.rows(); ++row) {
                strips[row / kTileRows * width + column].entries[row % kTileRows] =
                    static_cast<float>(Q(row, column));
            }
        }
    }
};

inline void pad_to_tiles(std::vector<int>& slots, int padding) {
    slots.resize((slots.size() + kTileRows - 1) / kTileRows * kTileRows, padding);
}

/// These work in place on `x`, an array of four-float slots.
void sweep_forward(std::span<const Panel> panels, float* x);
void sweep_backward(std::span<const Panel> panels, float* x);

}  // namespace choron
