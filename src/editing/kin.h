#pragma once

#include <map>

#include "editing/modes.h"

namespace choron {

/// Finds, among a body's pieces at some step, those that cuts have made of one piece.
class Kinship {
public:
    explicit Kinship(std::shared_ptr<const Modes> modes) : modes_(std::move(modes)) {}

    struct Likeness {
        std::vector<int> sources;  ///< for each vertex, the one of the modes that it moves as
        Eigen::VectorXd masses;
    };

    struct Descendant {
        std::size_t piece;
        std::shared_ptr<const Likeness> likeness;
    };

    std::vector<Descendant> descendants_in(const Body& body);

private:
    std::shared_ptr<const Likeness> likeness_of(const Solid& solid,
                                                const std::vector<Material>& materials) const;

    std::shared_ptr<const Modes> modes_;
    std::map<Revision, std::shared_ptr<const Likeness>> known_;  ///< null for a stranger
};

/// Whether a solid is made of another's matter. It may be that one before a mere gash.
bool descends_from(const Solid& solid, const Solid& ancestor);

}  // namespace choron
