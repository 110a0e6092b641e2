#pragma once

#include <Eigen/SparseCore>
#include <array>
#include <vector>

#include "materials/energy.h"

namespace choron {

/// A 3-ball times a height, the 4D analogue of a cylinder. It is glued to the table it stands on.
struct Sample {
    double radius = 0.5;
    double height = 0.5;

    bool operator==(const Sample&) const = default;
};

/// The elasticity of a sample that stays round about its axis. One half-plane through the axis then
/// tells all: a point of it stands for a sphere of area 4 pi r^2, which is stretched by r / r0 in
/// both its directions. So a few hundred quadratic elements do what millions of pentachora would.
///
/// Displacements are a vector of (outwards, upwards) for each node that is not on the table.
class RoundSample {
public:
    /// The mesh is finest within `focus` of the middle of the top.
    RoundSample(const Sample& sample, double focus);

    Eigen::Index size() const;

    using Entries = std::vector<Eigen::Triplet<double>>;

    /// Returns the energy, and sets its gradient.
    double evaluate(const Energy& energy, const Eigen::VectorXd& u,
                    Eigen::VectorXd& gradient) const;

    /// The Hessian's lower triangle; or, `projected`, with no point's eigenvalues negative.
    Entries hessian(const Energy& energy, const Eigen::VectorXd& u, bool projected) const;

    bool is_inverted(const Eigen::VectorXd& u) const;

    /// How far the side has moved out, half way up.
    double bulge(const Eigen::VectorXd& u) const;

    struct TopNode {
        Eigen::Index first;  ///< of its two displacements
        double r;
        double area;  ///< its share of the top, which is a 3D measure
    };
    const std::vector<TopNode>& top() const { return top_; }

private:
    /// Its strain is the four entries of F - I in the half-plane, by columns, and then the
    /// sphere's.
    struct Point {
        double volume;
        Eigen::Matrix<double, 5, 18> strain;  ///< by the element's displacements
    };
    struct Element {
        std::array<int, 18> rows;  ///< negative where it is held
        std::array<Point, 9> points;

        Eigen::Matrix<double, 18, 1> own(const Eigen::VectorXd& u) const;
    };

    Element make_element(int column, int layer) const;

    std::vector<double> radii_;
    std::vector<double> heights_;
    std::vector<Element> elements_;
    std::vector<TopNode> top_;
};

}  // namespace choron
