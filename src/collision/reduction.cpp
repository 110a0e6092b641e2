#include "collision/reduction.h"

#include <algorithm>
#include <limits>

#include "bodies/tolerances.h"

namespace choron {

void reduce(std::vector<Candidate>& candidates, const Vec4& normal, double slop) {
    constexpr double kGapPenalty = 4.0;
    for (Candidate& own : candidates) own.spacing = std::numeric_limits<double>::infinity();
    auto next = std::ranges::min_element(candidates, {}, &Candidate::least_gap);
    auto kept = candidates.begin();
    while (next != candidates.end() && kept - candidates.begin() < kMostManifoldPoints) {
        std::iter_swap(kept, next);
        const Vec4 last = (kept++)->position;
        double best = -std::numeric_limits<double>::infinity();
        next = candidates.end();
        for (auto own = kept; own != candidates.end(); ++own) {
            const Vec4 arm = own->position - last;
            own->spacing = std::min(own->spacing, (arm - normal.dot(arm) * normal).norm());
            const bool closes = own->least_gap < kSpareMargin * slop;
            const double score = own->spacing - kGapPenalty * own->least_gap +
                                 (closes ? slop / (kSlop * kSlop) : 0.0);
            if (own->spacing < kLeastPointSpacing * slop || score <= best) continue;
            best = score;
            next = own;
        }
    }
    candidates.erase(kept, candidates.end());
}

}  // namespace choron
