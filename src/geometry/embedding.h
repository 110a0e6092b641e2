#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "math/types.h"

namespace choron {

struct VertexWeight {
    int vertex;
    double weight;

    bool operator==(const VertexWeight&) const = default;
};

/// A point that a mesh carries: a weighted mean of some of its vertices, such as a barycentric
/// point of one element. The weights sum to 1.
template <class Terms>
struct BasicEmbeddedPoint {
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

using EmbeddedPoint = BasicEmbeddedPoint<std::vector<VertexWeight>>;
using EmbeddedView = BasicEmbeddedPoint<std::span<const VertexWeight>>;

/// Adds a part of another point to one, which keeps one term for each vertex.
inline void mix_in(EmbeddedPoint& embedded, double part, EmbeddedView other) {
    for (const auto [vertex, weight] : other.terms) {
        auto term = std::ranges::find(embedded.terms, vertex, &VertexWeight::vertex);
        if (term == embedded.terms.end()) term = embedded.terms.insert(term, {vertex, 0.0});
        term->weight += part * weight;
    }
}

/// The vertex with the largest weight.
inline int main_vertex(EmbeddedView point) {
    return std::ranges::max(point.terms, {}, &VertexWeight::weight).vertex;
}

/// Many embedded points, one after another in memory.
class Embedding {
public:
    int size() const { return static_cast<int>(starts_.size()) - 1; }
    EmbeddedView operator[](int i) const {
        return {{&terms_[starts_[i]], starts_[i + 1] - starts_[i]}};
    }

    std::span<const VertexWeight> terms() const { return terms_; }

    /// Both return the new point's index.
    int add(std::span<const VertexWeight> terms) {
        for (const VertexWeight& term : terms) terms_.push_back(term);
        starts_.push_back(static_cast<unsigned>(terms_.size()));
        return size() - 1;
    }
    int add_vertex(int vertex) { return add({{{vertex, 1.0}}}); }

    /// Makes room for a few more points than another list has.
    void reserve_like(const Embedding& other) {
        terms_.reserve(other.terms_.size() + other.terms_.size() / 4);
        starts_.reserve(other.starts_.size() + other.starts_.size() / 4);
    }

    void renumber_vertices(std::span<const int> new_numbers) {
        for (VertexWeight& term : terms_) term.vertex = new_numbers[term.vertex];
    }

    /// Where the points are when the vertices are at x.
    Points at(const Points& x) const {
        Points result(4, size());
        for_each_point(size(),
                       [&](Eigen::Index i) { result.col(i) = (*this)[static_cast<int>(i)].at(x); });
        return result;
    }

private:
    std::vector<VertexWeight> terms_;
    std::vector<unsigned> starts_{0};
};

}  // namespace choron
