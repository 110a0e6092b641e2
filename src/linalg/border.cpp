#include "linalg/border.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>

namespace choron {
namespace {

/// W is in floats, so a pivot that is less than this part of its diagonal entry costs too many
/// digits. That happens when a stiff twin is offset from a much softer parent.
constexpr double kLeastFloatPivot = 5e-3;

struct SlotEntry {
    int slot;
    double value;
};

/// The whole rows of A * scale whose slots are `first` to `end - 1`.
std::vector<std::vector<SlotEntry>> rows_from(int first, int end, const SymmetricMatrix& A,
                                              double scale, std::span<const int> slot_of_row) {
    std::vector<std::vector<SlotEntry>> rows(end - first);
    A.for_each_entry([&](int row, int column, double value) {
        const int i = slot_of_row[row];
        const int j = slot_of_row[column];
        if (i >= first) rows[i - first].push_back({j, scale * value});
        if (j >= first && j != i) rows[j - first].push_back({i, scale * value});
    });
    return rows;
}

}  // namespace

int Border::add_row(int parent) {
    parents_.push_back(parent);
    return end_slot() - 1;
}

int Border::root(int slot) const {
    while (slot >= first_slot_) slot = parent(slot);
    return slot;
}

bool Border::factor_new_rows(const SymmetricMatrix& A, double scale,
                             std::span<const int> slot_of_row, const PackedFactor& base) {
    const int first_new = first_slot_ + factored_rows_;
    const auto new_rows = rows_from(first_new, end_slot(), A, scale, slot_of_row);

    Eigen::Matrix4Xf B(4, end_slot());
    for (int first = first_new; first < end_slot(); first += 4) {
        const int width = std::min(4, end_slot() - first);
        Mat4 C = Mat4::Zero();
        B.setZero();
        for (int k = 0; k < width; ++k) {
            // What acts on a twin acts on all from which it is offset.
            for (const auto [own, value] : new_rows[first + k - first_new]) {
                for (int slot = own; slot != kNoRow; slot = parent(slot)) {
                    if (slot < first) B(k, slot) += static_cast<float>(value);
                    if (slot >= first && slot < first + width) C(k, slot - first) += value;
                }
            }
        }
        forward(base, B);
        if (!add_panel(first, width, C, B)) return false;
    }
    factored_rows_ = rows();
    return true;
}

bool Border::add_panel(int first, int width, Mat4 C, const Eigen::Matrix4Xf& W) {
    Panel panel{.first_column = first, .width = width};
    std::vector<int>& slots = panel.backward_slots;
    C.diagonal().tail(4 - width).setOnes();
    Mat4 schur = C;
    slots.reserve(base_rows_ + rows() + kTileRows);
    for (int slot = 0; slot < first; slot = slot + 1 == base_rows_ ? first_slot_ : slot + 1) {
        if (W.col(slot).cwiseAbs().maxCoeff() == 0.0F) continue;
        slots.push_back(slot);
        const Vec4 w = W.col(slot).cast<double>();
        schur.noalias() -= w * w.transpose();
    }
    const Eigen::LLT<Mat4> K(schur);
    const Eigen::Array4d pivots = K.matrixLLT().diagonal().array().square();
    if (K.info() != Eigen::Success || !(pivots > kLeastFloatPivot * C.diagonal().array()).all()) {
        return false;
    }

    const Eigen::Matrix4f inverse = K.matrixL().solve(Mat4::Identity()).cast<float>();
    Eigen::Matrix4Xf Q(4, std::ssize(slots) + width);
    for (int i = 0; i < std::ssize(slots); ++i) Q.col(i) = -inverse * W.col(slots[i]);
    Q.rightCols(width) = inverse.leftCols(width);
    panel.set_entries(Q.transpose());

    for (int k = 0; k < width; ++k) slots.push_back(first + k);
    pad_to_tiles(slots, base_rows_);
    panel.forward_slots = slots;
    entries_ += 4.0 * static_cast<double>(slots.size());
    panels_.push_back(std::move(panel));
    return true;
}

// These panels hold rows of the factor where the base's hold columns, so the sweeps change places.
void Border::forward(const PackedFactor& base, Eigen::Matrix4Xf& slots) const {
    base.forward(slots);
    for (const Panel& panel : panels_) sweep_backward({&panel, 1}, slots.data());
}

void Border::solve(const PackedFactor& base, Eigen::Matrix4Xf& slots) const {
    for (int slot = end_slot() - 1; slot >= first_slot_; --slot) {
        if (parent(slot) != kNoRow) slots.col(parent(slot)) += slots.col(slot);
    }
    forward(base, slots);
    for (std::size_t i = panels_.size(); i-- > 0;) sweep_forward({&panels_[i], 1}, slots.data());
    base.backward(slots);
    for (int slot = first_slot_; slot < end_slot(); ++slot) {
        if (parent(slot) != kNoRow) slots.col(slot) += slots.col(parent(slot));
    }
}

}  // namespace choron
