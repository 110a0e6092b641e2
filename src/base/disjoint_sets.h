#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace choron {

/// Union-find over the items 0 to count - 1.
class DisjointSets {
public:
    explicit DisjointSets(int count) : parent_(count) {
        std::iota(parent_.begin(), parent_.end(), 0);
    }

    void join(int a, int b) {
        a = root(a);
        b = root(b);
        parent_[std::max(a, b)] = std::min(a, b);
    }

    bool are_joined(int a, int b) { return root(a) == root(b); }

    template <class Items>
    void join_all(const Items& items) {
        for (const int item : items) {
            if (parent_[item] != parent_[items[0]]) join(items[0], item);
        }
    }

    struct Labels {
        std::vector<int> of_item;  ///< sets are numbered in the order of their first items
        int count = 0;
    };

    Labels labels() {
        Labels result{.of_item = parent_};
        for (int item = 0; item < std::ssize(parent_); ++item) {
            const int first = root(item);
            result.of_item[item] = first == item ? result.count++ : result.of_item[first];
        }
        return result;
    }

private:
    int root(int item) {
        while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
        return item;
    }

    std::vector<int> parent_;
};

}  // namespace choron
