#include "linalg/dissection.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <queue>
#include <utility>

#include "base/indices.h"
#include "linalg/sparse_rows.h"

namespace choron {
namespace {

constexpr std::size_t kLeastDissected = 200;

/// Neither side may be larger than so many of the other, which bounds the depth.
constexpr int kMostImbalance = 6;

/// A pass of refinement gives up after so many moves that have found nothing better.
constexpr int kMostVainMoves = 300;
constexpr int kMostRefinements = 8;

/// How many rows are on each side of a separator, and in it.
struct Census {
    /// The ratio cut, |S| / |A| + |S| / |B|.
    double cost() const {
        const auto [least, most] = std::minmax(rows[0], rows[1]);
        if (kMostImbalance * least <= most) return std::numeric_limits<double>::infinity();
        return rows[2] * (1.0 / least + 1.0 / most);
    }

    std::array<int, 3> rows{};
};

class Dissector {
public:
    explicit Dissector(const SymmetricMatrix& A)
        : graph_(SparseRows::of(A)),
          sides_(A.size(), kOutside),
          levels_(A.size()),
          pulls_(A.size()),
          sets_(A.size()) {}

    std::vector<int> sets() && {
        dissect(indices(sets_.size()));
        return std::move(sets_);
    }

private:
    enum Side : std::uint8_t { kNear, kFar, kSeparator, kOutside };
    static constexpr int kUnreached = -1;

    void dissect(const std::vector<int>& part) {
        if (part.size() < kLeastDissected) return add_set(part);
        for (const int i : part) levels_[i] = kUnreached;
        std::vector<std::vector<int>> components;
        for (const int i : part) {
            if (levels_[i] == kUnreached) components.push_back(search_from(i));
        }
        for (const std::vector<int>& component : components) dissect_connected(component);
    }

    /// The part is in the order of a search, so its last row is on its periphery.
    void dissect_connected(const std::vector<int>& part) {
        if (part.size() < kLeastDissected) return add_set(part);
        for (const int i : part) levels_[i] = kUnreached;
        const bool is_separated = separate_at_best_level(search_from(part.back()));
        if (is_separated) refine(part);
        std::array<std::vector<int>, 3> sides;
        for (const int i : part) sides[std::exchange(sides_[i], kOutside)].push_back(i);
        if (!is_separated) return add_set(part);
        dissect(sides[kNear]);
        dissect(sides[kFar]);
        add_set(sides[kSeparator]);
    }

    void add_set(const std::vector<int>& rows) {
        for (const int i : rows) sets_[i] = set_count_;
        ++set_count_;
    }

    /// Gives levels to the unreached rows that it can reach, and returns those in their order.
    std::vector<int> search_from(int root) {
        std::vector<int> reached{root};
        levels_[root] = 0;
        for (std::size_t next = 0; next < reached.size(); ++next) {
            for (const auto [j, value] : graph_.row(reached[next])) {
                if (levels_[j] != kUnreached) continue;
                levels_[j] = levels_[reached[next]] + 1;
                reached.push_back(j);
            }
        }
        return reached;
    }

    /// Returns whether any level leaves the sides in balance.
    bool separate_at_best_level(const std::vector<int>& part) {
        std::vector<int> widths(levels_[part.back()] + 1);
        for (const int i : part) ++widths[levels_[i]];
        Census census{{0, static_cast<int>(part.size()), 0}};
        int best = 0;
        census_ = census;
        for (int level = 0; level < std::ssize(widths); ++level) {
            auto& [near, far, separator] = census.rows;
            near += std::exchange(separator, widths[level]);
            far -= separator;
            if (census.cost() >= census_.cost()) continue;
            census_ = census;
            best = level;
        }
        for (const int i : part)
            sides_[i] = levels_[i] < best ? kNear : levels_[i] > best ? kFar : kSeparator;
        return best > 0;
    }

    void refine(const std::vector<int>& part) {
        for (int pass = 0, vain = 0; pass < kMostRefinements && vain < 2; ++pass)
            vain = push_separator(part, pass % 2 == 0 ? kFar : kNear) ? 0 : vain + 1;
    }

    /// A row that leaves the separator for this side pulls its neighbours on the other into it.
    /// Those that pull fewest go first, uphill too. Returns whether that led to anything better.
    bool push_separator(const std::vector<int>& part, Side to) {
        const Side from = to == kNear ? kFar : kNear;
        queue_ = {};
        for (const int i : part) {
            if (sides_[i] == kSeparator) count_pulls(i, from);
        }
        const double before = census_.cost();
        double least = before;
        std::vector<std::pair<int, Side>> trail;  // what has moved since the best, and from where
        for (int vain = 0; vain < kMostVainMoves && !queue_.empty();) {
            const auto [gain, i] = queue_.top();
            queue_.pop();
            if (sides_[i] != kSeparator || gain != -pulls_[i]) continue;
            trail.emplace_back(i, move(i, to));
            for (const auto [j, value] : graph_.row(i)) {
                if (sides_[j] == from) trail.emplace_back(j, pull_in(j));
            }
            vain = census_.cost() < least ? 0 : vain + 1;
            least = std::min(least, census_.cost());
            if (vain == 0) trail.clear();
        }
        for (; !trail.empty(); trail.pop_back()) move(trail.back().first, trail.back().second);
        return least < before;
    }

    /// Into the separator. Returns where it was.
    Side pull_in(int i) {
        for (const auto [j, value] : graph_.row(i)) {
            if (sides_[j] == kSeparator) queue_.emplace(-(--pulls_[j]), j);
        }
        const Side from = move(i, kSeparator);
        count_pulls(i, from);
        return from;
    }

    void count_pulls(int i, Side from) {
        pulls_[i] = static_cast<int>(std::ranges::count(
            graph_.row(i), from, [&](const SparseRows::Entry& own) { return sides_[own.column]; }));
        queue_.emplace(-pulls_[i], i);
    }

    /// Returns where it was.
    Side move(int i, Side to) {
        --census_.rows[sides_[i]];
        ++census_.rows[to];
        return std::exchange(sides_[i], to);
    }

    SparseRows graph_;
    std::vector<Side> sides_;  ///< in the part that is being separated
    Census census_;            ///< of those
    std::vector<int> levels_;
    std::vector<int> pulls_;
    std::priority_queue<std::pair<int, int>> queue_;  ///< gains and rows; some are out of date
    std::vector<int> sets_;
    int set_count_ = 0;
};

}  // namespace

std::vector<int> dissect(const SymmetricMatrix& A) {
    if (std::cmp_less(A.size(), kLeastDissected)) return std::vector<int>(A.size());
    return Dissector(A).sets();
}

}  // namespace choron
