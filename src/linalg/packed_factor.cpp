#include "linalg/packed_factor.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "linalg/float_points.h"

namespace choron {
namespace {

/// Subtrees are divided until they hold this fraction of the factor, or so few entries that
/// moving them to another core would cost as much as sweeping them.
constexpr double kTaskFraction = 1.0 / 8.0;
constexpr double kLeastTaskEntries = 120'000;

/// The strips of a panel that starts at column `first` of a supernode's block, with the factor
/// multiplied by `scale`.
void pack_strips(const Eigen::MatrixXd& block, int first, double scale, Panel& panel) {
    const int width = panel.width;
    const auto L = block.block(first, first, block.rows() - first, width);
    Eigen::MatrixXd Q = -L;
    Q.topRows(width) = Eigen::MatrixXd::Identity(width, width) / scale;
    L.topRows(width).triangularView<Eigen::Lower>().solveInPlace<Eigen::OnTheRight>(Q);
    panel.set_entries(Q);
}

}  // namespace

/// Cuts the tree of supernodes into tasks, and the supernodes into panels.
class PackedFactor::Packer {
public:
    explicit Packer(const Cholesky& cholesky)
        : nodes_(cholesky.supernodes()),
          zero_slot_(static_cast<int>(cholesky.permutation().size())),
          slot_count_(zero_slot_ + 1),
          tree_(nodes_.size() + 1) {
        // The last node of the tree is an empty one that gathers the roots.
        const int top = static_cast<int>(nodes_.size());
        std::vector<int> node_of_column;
        for (int s = 0; s < top; ++s) node_of_column.resize(end_column(s), s);
        for (int s = 0; s < top; ++s) {
            Subtree& own = tree_[s];
            own.entries += static_cast<double>(nodes_[s].rows.size()) * nodes_[s].width;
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
    double entries() const { return tree_.back().entries; }

private:
    struct Subtree {
        std::vector<int> children;
        double entries = 0.0;
        int nodes = 0;
    };

    int end_column(int s) const { return nodes_[s].rows[0] + nodes_[s].width; }

    /// The rows of a supernode that belong to its ancestors.
    std::span<const int> rows_above(int s) const {
        return std::span(nodes_[s].rows).subspan(nodes_[s].width);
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
        task.first_node = first;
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
        for (int first = 0; first < node.width; first += kMaxPanelWidth) {
            Panel& panel = panels.emplace_back();
            panel.first_column = node.rows[first];
            panel.width = std::min(kMaxPanelWidth, node.width - first);
            panel.backward_slots.assign(node.rows.begin() + first, node.rows.end());
            pad_to_tiles(panel.backward_slots, zero_slot_);
        }
    }

    const std::vector<Cholesky::Supernode>& nodes_;
    int zero_slot_;
    int slot_count_;
    std::vector<Subtree> tree_;
    double task_entries_ = 0.0;
};

PackedFactor::PackedFactor(const Cholesky& cholesky, double scale) : scale_(scale) {
    Packer packer(cholesky);
    root_ = packer.pack_all();
    slot_count_ = packer.slot_count();
    entries_ = packer.entries();
    fill(root_, cholesky, std::vector<bool>(cholesky.supernodes().size(), true));
}

void PackedFactor::refresh(const Cholesky& cholesky, const Cholesky::Modification& change) {
    // A change reaches its own columns and, from each supernode, the first row above that.
    // A deleted row also leaves every supernode that it was in.
    std::vector<bool> has_changed(cholesky.permutation().size());
    std::vector<bool> is_deleted = has_changed;
    for (const int row : change.rows) has_changed[row] = true;
    for (const int row : change.deleted) has_changed[row] = is_deleted[row] = true;

    std::vector<bool> is_stale;
    for (const auto& [rows, width] : cholesky.supernodes()) {
        const bool is_on_path = std::ranges::any_of(std::span(rows).first(width),
                                                    [&](int row) { return has_changed[row]; });
        if (is_on_path && width < std::ssize(rows)) has_changed[rows[width]] = true;
        is_stale.push_back(is_on_path ||
                           std::ranges::any_of(rows, [&](int row) { return is_deleted[row]; }));
    }
    fill(root_, cholesky, is_stale);
}

void PackedFactor::fill(Task& task, const Cholesky& cholesky, const std::vector<bool>& is_stale) {
    for (Task& child : task.children) fill(child, cholesky, is_stale);
    auto panel = task.panels.begin();
    for (int s = task.first_node; panel != task.panels.end(); ++s) {
        const Eigen::MatrixXd block = is_stale[s] ? cholesky.block(s) : Eigen::MatrixXd();
        for (int first = 0; first < cholesky.supernodes()[s].width; first += panel++->width) {
            if (is_stale[s]) pack_strips(block, first, std::sqrt(scale_), *panel);
        }
    }
}

void PackedFactor::forward(const Task& task, Eigen::Matrix4Xf& slots) {
    parallel_for(task.children.size(), [&](std::size_t i) { forward(task.children[i], slots); });
    prefetch(slots.middleCols(task.first_column, task.columns));
    for (const Task& child : task.children) {
        prefetch(slots.middleCols(child.first_spill_slot, std::ssize(child.spill_targets)));
        int slot = child.first_spill_slot;
        for (const int target : child.spill_targets) slots.col(target) += slots.col(slot++);
    }
    sweep_forward(task.panels, slots.data());
}

void PackedFactor::backward(const Task& task, Eigen::Matrix4Xf& slots) {
    sweep_backward(task.panels, slots.data());
    parallel_for(task.children.size(), [&](std::size_t i) { backward(task.children[i], slots); });
}

}  // namespace choron
