#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "math/types.h"

namespace choron {

struct BlendTerm {
    int vertex;
    double weight;

    bool operator==(const BlendTerm&) const = default;
};

/// A point that a mesh carries: a weighted mean of some of its vertices, such as a barycentric
/// point of one element. The weights sum to 1.
template <class Terms>
struct BasicBlend {
    Terms terms;

    /// Where the point is when the vertices are at x.
    Vec4 at(const Points& x) const {
        Vec4 sum = Vec4::Zero();
        for (const auto [vertex, weight] : terms) sum += weight * x.col(vertex);
        return sum;
    }

    /// Shares a force on the point among the vertices.
    void spread(const Vec4& force, Points& forces) const {
        for (const auto [vertex, weight] : terms) forces.col(vertex) += weight * force;
    }
};

using Blend = BasicBlend<std::vector<BlendTerm>>;
using BlendView = BasicBlend<std::span<const BlendTerm>>;

/// Adds a part of another point to a blend, which keeps one term for each vertex.
inline void mix_in(Blend& blend, double part, BlendView other) {
    for (const auto [vertex, weight] : other.terms) {
        auto term = std::ranges::find(blend.terms, vertex, &BlendTerm::vertex);
        if (term == blend.terms.end()) term = blend.terms.insert(term, {vertex, 0.0});
        term->weight += part * weight;
    }
}

/// The vertex that the point rides on most.
inline int main_vertex(BlendView point) {
    return std::ranges::max(point.terms, {}, &BlendTerm::weight).vertex;
}

/// Many blends, one after another in memory.
class BlendList {
public:
    int size() const { return static_cast<int>(starts_.size()) - 1; }
    BlendView operator[](int i) const {
        return {{&terms_[starts_[i]], starts_[i + 1] - starts_[i]}};
    }

    /// Both return the new point's index.
    int add(std::span<const BlendTerm> terms) {
        for (const BlendTerm& term : terms) terms_.push_back(term);
        starts_.push_back(static_cast<unsigned>(terms_.size()));
        return size() - 1;
    }
    int add_vertex(int vertex) { return add({{{vertex, 1.0}}}); }

    /// Makes room for a few more points than another list has.
    void reserve_like(const BlendList& other) {
        terms_.reserve(other.terms_.size() + other.terms_.size() / 4);
        starts_.reserve(other.starts_.size() + other.starts_.size() / 4);
    }

    void renumber_vertices(std::span<const int> new_numbers) {
        for (BlendTerm& term : terms_) term.vertex = new_numbers[term.vertex];
    }

    /// Where the points are when the vertices are at x.
    Points at(const Points& x) const {
        Points result(4, size());
        for (int i = 0; i < size(); ++i) result.col(i) = (*this)[i].at(x);
        return result;
    }

private:
    std::vector<BlendTerm> terms_;
    std::vector<unsigned> starts_{0};
};

}  // namespace choron
