#include "cutting/tearing.h"

#include <algorithm>
#include <cmath>

#include "bodies/sleep.h"
#include "bodies/strain.h"
#include "cutting/operation.h"
#include "math/decompositions.h"

namespace choron {
namespace {

/// A crack runs on at this part of the strain that opens one. A coarse mesh blunts its tip.
constexpr double kRunningStrain = 0.5;

/// A bound on the strain may be out by so much.
constexpr double kFloatStrain = 1e-4;

/// Pieces with less than this part of their body's volume do not tear further.
constexpr double kLeastTearingShare = 0.03;

/// How far a crack wanders from its hyperplane, in cells.
constexpr double kRoughness = 0.3;

/// Smooth waves between -1 and 1, a few units long.
double ripple(const Vec4& x) {
    return 0.6 * std::sin(x.dot(Vec4(1.1, 0.9, -0.7, 0.5))) +
           0.4 * std::sin(x.dot(Vec4(-1.3, 1.7, 2.1, 0.9)));
}

bool tears(const Material& material) {
    return std::isfinite(material.tear_stretch);
}

class Tearing {
public:
    Tearing(Piece& piece, const std::vector<Material>& materials)
        : piece_(piece),
          solid_(piece.solid->finest()),
          materials_(materials),
          strains_(vertex_strains(piece)) {
        const Eigen::ArrayXd limits = tear_stretches(solid_, materials).array() - 1.0;
        const double least = 1.0 + 0.99 * kRunningStrain * limits.minCoeff();
        if (!std::isfinite(least)) return;
        loads_ = (largest_stretches(strains_, least).array() - 1.0) / limits;
    }

    bool is_pulled_hard() const { return (loads_.array() > kRunningStrain).any(); }

    /// The elements next to the crack's tip that are still pulled hard.
    LevelSet run_on() const {
        if (!piece_.crack) return {};
        std::vector<bool> is_tip(loads_.size());
        for (int e = 0; e < solid_.mesh.element_count(); ++e) {
            if (std::abs(solid_.tags[e].mark) != piece_.crack->cut) continue;
            for (const int vertex : solid_.corners(e))
                is_tip[vertex] = loads_[vertex] > kRunningStrain;
        }
        return level_set_round(*piece_.crack, is_tip);
    }

    /// Starts a new crack, if any point is stretched enough.
    LevelSet open() {
        const int vertex = weakest_vertex();
        if (vertex < 0) return {};
        const Crack crack{++piece_.cuts, solid_.mesh.vertices.col(vertex),
                          symmetric_eigensystem(strains_[vertex]).vectors.col(3)};
        piece_.crack = crack;
        std::vector<bool> is_tip(loads_.size());
        is_tip[vertex] = true;
        return level_set_round(crack, is_tip);
    }

private:
    /// Of the vertices that are about as stretched as the most, the one nearest to their middle.
    /// So an evenly pulled bar tears half way along. It is -1 if none is past the limit.
    int weakest_vertex() const {
        Eigen::VectorXd loads = loads_;
        Points held = Points::Zero(4, piece_.x().cols());
        for (const PinnedVertex& pinned : piece_.pinned) held(0, pinned.vertex) = 1.0;
        held = piece_.solid->at_finest(held);
        for (int vertex = 0; vertex < loads.size(); ++vertex) {
            if (held(0, vertex) > 0.5 || !solid_.is_inside(vertex)) loads[vertex] = 0.0;
        }
        const double most = loads.maxCoeff();
        if (most <= 1.0) return -1;

        std::vector<int> weak;
        for (int vertex = 0; vertex < loads.size(); ++vertex) {
            if (loads[vertex] >= 0.95 * most) weak.push_back(vertex);
        }
        const Points& rest = solid_.mesh.vertices;
        const Vec4 middle = rest(Eigen::all, weak).rowwise().mean();
        return std::ranges::min(weak, {},
                                [&](int vertex) { return (rest.col(vertex) - middle).norm(); });
    }

    LevelSet level_set_round(const Crack& crack, const std::vector<bool>& is_tip) const {
        LevelSet level_set{crack.cut, Eigen::VectorXd(loads_.size())};
        const double cell = solid_.cell_size;
        for (int vertex = 0; vertex < level_set.levels.size(); ++vertex) {
            const Vec4 arm = solid_.mesh.vertices.col(vertex) - crack.origin;
            const double height = crack.normal.dot(arm);
            const double wander = kRoughness * cell * ripple((arm - height * crack.normal) / cell);
            level_set.levels[vertex] = snapped(solid_, height + wander);
        }
        level_set.elements = crossed_elements(solid_, level_set);
        std::erase_if(level_set.elements, [&](int e) {
            return !tears(materials_[solid_.tags[e].material]) ||
                   std::ranges::none_of(solid_.corners(e),
                                        [&](int vertex) { return is_tip[vertex]; });
        });
        return level_set;
    }

    Piece& piece_;
    const Solid& solid_;
    const std::vector<Material>& materials_;
    std::vector<Mat4> strains_;
    Eigen::VectorXd loads_;  ///< each vertex's strain, over that which opens a crack there
};

/// How many steps an elastic wave takes to cross the piece, and a few more.
int steps_to_cross(const Solid& solid, const Material& material, double time_step) {
    const double speed = std::sqrt(2.0 * material.mu() / material.density);
    return static_cast<int>(std::min(5.0 + solid.size / speed / time_step, 1e6));
}

/// Runs a piece's crack on, or opens a new one.
Operation crack(Piece& piece, const Body& body, const State& state) {
    Tearing tearing(piece, body.materials);
    if (!tearing.is_pulled_hard()) return {};
    LevelSet level_set = tearing.run_on();
    if (level_set.elements.empty() && state.step >= piece.calm_until) level_set = tearing.open();
    if (!level_set.elements.empty()) {
        piece.calm_until = state.step + steps_to_cross(*piece.solid, body.materials.front(),
                                                       state.settings.time_step);
    }
    return {.level_set = std::move(level_set), .goes_on = true};
}

}  // namespace

void tear(State& state, const StretchBound& bound) {
    for (Body& body : state.bodies) {
        if (body.kind != Kind::kSoft || std::ranges::none_of(body.materials, tears)) continue;
        const double least_strain =
            std::ranges::min(body.materials, {}, &Material::tear_stretch).tear_stretch - 1.0;
        const double body_volume = body.rest_volume();

        const auto plan = [&](Piece& piece) -> Operation {
            if (!is_active(piece) || piece.solid->rest_volume < kLeastTearingShare * body_volume)
                return {};
            const double needed = least_strain * (piece.crack ? kRunningStrain : 1.0);
            if (bound && bound(body, piece) < 1.0 + 0.99 * needed - kFloatStrain) return {};
            return crack(piece, body, state);
        };
        try {
            operate(state, {&body, 1}, plan);
        } catch (const TooManyPieces&) {
            return;  // the crack waits
        }
    }
}

}  // namespace choron
