#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/parallel.h"

namespace choron {

/// An order of an island's rows in which threads can share a sweep of Gauss-Seidel.
///
/// The bodies are dealt out among 2^k parts, and a block has the rows between two parts. In phase p
/// part i meets part i xor p, so no two blocks of a phase share a body. The order depends on the
/// island alone, and a small one has a single block.
class SweepSchedule {
public:
    SweepSchedule() : SweepSchedule(0, 0) {}

    /// For about so many rows.
    SweepSchedule(int bodies, int rows);

    /// A row that has only one body names it twice.
    void add(int row, int first_body, int second_body);

    /// Calls `work(row)` for each, and returns the largest of their answers, or zero.
    template <class Work>
    float sweep(const Work& work) const {
        float largest = 0.0F;
        for (const Phase& phase : phases_) largest = std::max(largest, sweep(phase, work));
        return largest;
    }

    /// The same for the first phase, which has all the rows with only one body.
    template <class Work>
    float sweep_within_parts(const Work& work) const {
        return sweep(phases_.front(), work);
    }

private:
    static constexpr unsigned kMostParts = 32;
    using Phase = std::vector<std::vector<int>>;

    template <class Work>
    static float sweep(const Phase& blocks, const Work& work) {
        std::array<float, kMostParts> answers;
        parallel_for(blocks.size(), [&](std::size_t block) {
            float largest = 0.0F;
            for (const int row : blocks[block]) largest = std::max(largest, work(row));
            answers[block] = largest;
        });
        return *std::max_element(answers.begin(), answers.begin() + std::ssize(blocks));
    }

    std::vector<Phase> phases_;
};

}  // namespace choron
