#include "linalg/panel_kernels.h"

#include <algorithm>
#include <cstddef>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "linalg/panel_kernels.cpp"
#include <hwy/foreach_target.h>

#include "base/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace choron::HWY_NAMESPACE {
namespace {

// Lanes run across rows. Each pass takes two vectors of rows: with four coordinates that makes
// eight independent sums, enough to keep the multipliers busy.
using W = Wide<kTileRows / 2>;
constexpr int kPassRows = 2 * W::kLanes;

const Panel::Strip* tile_of(const Panel& panel, int row) {
    return &panel.strips[static_cast<std::size_t>(row / kTileRows) * panel.width];
}

void forward(const Panel& panel, float* x) {
    float* own = x + std::size_t{4} * panel.first_column;
    if (std::all_of(own, own + std::size_t{4} * panel.width, [](float v) { return v == 0.0F; }))
        return;
    std::array<float, std::size_t{4} * kMaxPanelWidth> input;
    std::copy_n(own, 4 * panel.width, input.begin());
    std::fill_n(own, 4 * panel.width, 0.0F);

    for (int row = 0; row < std::ssize(panel.forward_slots); row += kPassRows) {
        const Panel::Strip* tile = tile_of(panel, row);
        W::Point upper = W::origin();
        W::Point lower = W::origin();
        for (int column = 0; column < panel.width; ++column) {
            const float* entries = &tile[column].entries[row % kTileRows];
            const W::Float q_upper = W::load(entries);
            const W::Float q_lower = W::load(entries + W::kLanes);
            CHORON_UNROLL
            for (int c = 0; c < 4; ++c) {
                const W::Float value = W::all(input[4 * column + c]);
                upper[c] = hn::MulAdd(q_upper, value, upper[c]);
                lower[c] = hn::MulAdd(q_lower, value, lower[c]);
            }
        }
        W::scatter_add(upper, x, &panel.forward_slots[row]);
        W::scatter_add(lower, x, &panel.forward_slots[row + W::kLanes]);
    }
}

void backward(const Panel& panel, float* x) {
    std::array<W::Point, kMaxPanelWidth> sums;
    for (int column = 0; column < panel.width; ++column) sums[column] = W::origin();

    for (int row = 0; row < std::ssize(panel.backward_slots); row += kPassRows) {
        const Panel::Strip* tile = tile_of(panel, row);
        const W::Point upper = W::gather(x, &panel.backward_slots[row]);
        const W::Point lower = W::gather(x, &panel.backward_slots[row + W::kLanes]);
        for (int column = 0; column < panel.width; ++column) {
            const float* entries = &tile[column].entries[row % kTileRows];
            const W::Float q_upper = W::load(entries);
            const W::Float q_lower = W::load(entries + W::kLanes);
            W::Point& sum = sums[column];
            CHORON_UNROLL
            for (int c = 0; c < 4; ++c) {
                sum[c] = hn::MulAdd(q_lower, lower[c], hn::MulAdd(q_upper, upper[c], sum[c]));
            }
        }
    }
    for (int column = 0; column < panel.width; ++column) {
        W::store_sum(sums[column], x + std::size_t{4} * (panel.first_column + column));
    }
}

}  // namespace

void forward_panels(std::span<const Panel> panels, float* x) {
    for (const Panel& panel : panels) forward(panel, x);
}

void backward_panels(std::span<const Panel> panels, float* x) {
    for (std::size_t i = panels.size(); i-- > 0;) backward(panels[i], x);
}

}  // namespace choron::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace choron {

HWY_EXPORT(forward_panels);
HWY_EXPORT(backward_panels);

void sweep_forward(std::span<const Panel> panels, float* x) {
    const FlushDenormals flush;
    HWY_DYNAMIC_DISPATCH(forward_panels)(panels, x);
}

void sweep_backward(std::span<const Panel> panels, float* x) {
    const FlushDenormals flush;
    HWY_DYNAMIC_DISPATCH(backward_panels)(panels, x);
}

}  // namespace choron
#endif
