#pragma once

#include <map>

#include "editing/modes.h"

namespace choron {

/// Finds, among a body's pieces at some step, those that cuts have made of one piece.
class Lineage {
public:
    explicit Lineage(std::shared_ptr<const Modes> modes) : modes_(std::move(modes)) {}

    /// From a descendant's vertices to those of the piece that has the modes.
    struct VertexMap {
        std::vector<int> sources;  ///< for each vertex, the one that it moves as
        Eigen::VectorXd masses;
    };

    struct Descendant {
        std::size_t piece;
        std::shared_ptr<const VertexMap> map;
    };

    std::vector<Descendant> descendants_in(const Body& body);

private:
    std::shared_ptr<const VertexMap> map_of(const Solid& solid,
                                            const std::vector<Material>& materials) const;

    std::shared_ptr<const Modes> modes_;
    std::map<Revision, std::shared_ptr<const VertexMap>> known_;  ///< null if it is no descendant
};

}  // namespace choron
