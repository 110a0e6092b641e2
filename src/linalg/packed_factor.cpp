#include "linalg/packed_factor.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "linalg/cholesky.h"
#include "linalg/float_points.h"

namespace choron {
namespace {

/// Subtrees are divided until they hold this fraction of the factor, or so few entries that
/// moving them to another core would cost as much as sweeping them.
constexpr double kTaskFraction = 1.0 / 8.0;
constexpr double kLeastTaskEntries = 120'000;

/// Columns `first` to `first + width` of a supernode, with the factor multiplied by `scale`.
std::vector<Panel::Strip> pack_strips(const Cholesky::Supernode& node, int first, int width,
                                      double scale) {
    const Eigen::Index height = node.block.rows() - first;
    const auto L = node.block.block(first, first, height, width);
    Eigen::MatrixXd Q = -L;
    Q.topRows(width) = Eigen::MatrixXd::Identity(width, width) / scale;
    L.topRows(width).triangularView<Eigen::Lower>().solveInPlace<Eigen::OnTheRight>(Q);

    std::vector<Panel::Strip> strips((height + kTileRows - 1) / kTileRows * width);
    for (int column = 0; column < width; ++column) {
        for (Eigen::Index row = 0; row < height; ++row) {
            strips[row / kTileRows * width + column].entries[row % kTileRows] =
                static_cast<float>(Q(row, column));
        }
    }
    return strips;
}

}  // namespace

/// Cuts the tree of supernodes into tasks, and the supernodes into panels.
class PackedFactor::Packer {
public:
    Packer(const Cholesky& cholesky, double scale)
        : nodes_(cholesky.supernodes()),
          scale_(scale),
          zero_slot_(static_cast<int>(cholesky.permutation().size())),
          slot_count_(zero_slot_ + 1),
          tree_(nodes_.size() + 1) {
        // The last node of the tree is an empty one that gathers the roots.
        const int top = static_cast<int>(nodes_.size());
        std::vector<int> node_of_column;
        for (int s = 0; s < top; ++s) node_of_column.resize(end_column(s), s);
        for (int s = 0; s < top; ++s) {
            Subtree& own = tree_[s];
            own.entries += static_cast<double>(nodes_[s].block.size());
            own.nodes += 1;
            Subtree& parent = tree_[rows_above(s).empty() ? top : node_of_column[rows_above(s)[0]]];
            parent.children.push_back(s);
            parent.entries += own.entries;
            parent.nodes += own.nodes;
        }
        task_entries_ = std::max(kLeastTaskEntries, kTaskFraction * tree_.back().entries);
    }

    Task pack_all() {
        Task all;
        for (const int root : tree_.back().children) all.children.push_back(pack_task(root));
        return all;
    }

    int slot_count() const { return slot_count_; }

private:
    struct Subtree {
        std::vector<int> children;
        double entries = 0.0;
        int nodes = 0;
    };

    int end_column(int s) const {
        return nodes_[s].rows[0] + static_cast<int>(nodes_[s].block.cols());
    }

    /// The rows of a supernode that belong to its ancestors.
    std::span<const int> rows_above(int s) const {
        return nodes_[s].rows.subspan(nodes_[s].block.cols());
    }

    Task pack_task(int root) {
        // The slot after the spilled rows takes the zeros of the panels' padding.
        const std::span<const int> spilled = rows_above(root);
        Task task{.first_spill_slot = slot_count_};
        slot_count_ += static_cast<int>(spilled.size()) + 1;
        const int padding_slot = slot_count_ - 1;
        const auto slot_of = [&](int row) {
            if (row < end_column(root)) return row;
            const auto position = std::ranges::lower_bound(spilled, row) - spilled.begin();
            return task.first_spill_slot + static_cast<int>(position);
        };

        // A small task is a whole subtree. A large one is the chain down to the first fork.
        int first = root - tree_[root].nodes + 1;
        if (tree_[root].entries > task_entries_) {
            first = root;
            while (tree_[first].children.size() == 1) --first;
            for (const int child : tree_[first].children) {
                Task& below = task.children.emplace_back(pack_task(child));
                for (const int row : rows_above(child)) below.spill_targets.push_back(slot_of(row));
            }
        }
        task.first_column = nodes_[first].rows[0];
        task.columns = end_column(root) - task.first_column;
        for (int s = first; s <= root; ++s) add_panels(nodes_[s], task.panels);
        for (Panel& panel : task.panels) {
            for (const int row : panel.backward_slots) {
                panel.forward_slots.push_back(row == zero_slot_ ? padding_slot : slot_of(row));
            }
        }
        return task;
    }

    void add_panels(const Cholesky::Supernode& node, std::vector<Panel>& panels) const {
        const int columns = static_cast<int>(node.block.cols());
        for (int first = 0; first < columns; first += kMaxPanelWidth) {
            Panel& panel = panels.emplace_back();
            panel.first_column = node.rows[first];
            panel.width = std::min(kMaxPanelWidth, columns - first);
            panel.strips = pack_strips(node, first, panel.width, std::sqrt(scale_));
            panel.backward_slots.assign(node.rows.begin() + first, node.rows.end());
            panel.backward_slots.resize(panel.strips.size() / panel.width * kTileRows, zero_slot_);
        }
    }

    std::vector<Cholesky::Supernode> nodes_;
    double scale_;
    int zero_slot_;
    int slot_count_;
    std::vector<Subtree> tree_;
    double task_entries_ = 0.0;
};

PackedFactor::PackedFactor(const SymmetricMatrix& A) : scale_(1.0 / std::ranges::max(A.values)) {
    const Cholesky cholesky(A);
    permutation_.assign(cholesky.permutation().begin(), cholesky.permutation().end());
    Packer packer(cholesky, scale_);
    root_ = packer.pack_all();
    slots_.resize(4, packer.slot_count());
}

void PackedFactor::solve(Points& b, std::span<const int> columns) {
    std::vector<int> sources(permutation_.size());
    std::ranges::transform(permutation_, sources.begin(), [&](int row) { return columns[row]; });
    gather_floats(b, sources, Vec4::Zero(), scale_, slots_);
    slots_.rightCols(slots_.cols() - std::ssize(sources)).setZero();
    forward(root_);
    backward(root_);
    prefetch(slots_.leftCols(std::ssize(sources)));
    scatter_floats(slots_, sources, b);
}

void PackedFactor::forward(const Task& task) {
    parallel_for(task.children.size(), [&](std::size_t i) { forward(task.children[i]); });
    prefetch(slots_.middleCols(task.first_column, task.columns));
    for (const Task& child : task.children) {
        prefetch(slots_.middleCols(child.first_spill_slot, std::ssize(child.spill_targets)));
        int slot = child.first_spill_slot;
        for (const int target : child.spill_targets) slots_.col(target) += slots_.col(slot++);
    }
    sweep_forward(task.panels, slots_.data());
}

void PackedFactor::backward(const Task& task) {
    sweep_backward(task.panels, slots_.data());
    parallel_for(task.children.size(), [&](std::size_t i) { backward(task.children[i]); });
}

}  // namespace choron
