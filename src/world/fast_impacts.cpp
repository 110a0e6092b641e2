#include "world/fast_impacts.h"

#include <algorithm>
#include <cmath>

#include "bodies/tolerances.h"

namespace choron {
namespace {

/// An impact gets as many substeps as make so many steps of an element, and of a piece.
constexpr int kElementBudget = 150'000;
constexpr int kPieceBudget = 128;
constexpr int kMostSoftSubsteps = 32;

/// A ball round a piece, and its way through the step.
struct Flight {
    Flight(const Body& its_body, const Piece& its_piece, double time_step)
        : body(&its_body),
          piece(&its_piece),
          radius(piece->solid->rest_bounds.size().norm() / 2.0) {
        if (const std::optional<RigidPose>& pose = piece->pose) {
            centre = pose->at(piece->solid->rest_bounds.centre());
            shift = time_step * pose->velocity;
        } else {
            // A few vertices will do, and a sleeper must cost nothing for each.
            const auto some = Eigen::seq(0, Eigen::last, 1 + piece->x().cols() / 100 * 2);
            centre = Points(piece->x()(Eigen::all, some)).rowwise().mean();
            shift = time_step * Points(piece->v()(Eigen::all, some)).rowwise().mean();
        }
    }

    bool is_static() const { return body->kind == Kind::kStatic; }

    bool hits(const Flight& other) const {
        const Vec4 apart = centre - other.centre;
        const Vec4 way = shift - other.shift;
        const double time = std::clamp(-apart.dot(way) / way.squaredNorm(), 0.0, 1.0);
        return (apart + time * way).norm() < radius + other.radius;
    }

    /// How far they close in the step, over their radii. An obstacle counts as no larger.
    double pace_against(const Flight& other) const {
        return (shift - other.shift).norm() /
               (radius + (other.is_static() ? std::min(radius, other.radius) : other.radius));
    }

    const Body* body;
    const Piece* piece;
    double radius;
    Vec4 centre;
    Vec4 shift;
};

/// The dynamic pieces that could be reached from one, were any to be knocked this far. It gives up
/// once they are too many.
std::vector<const Flight*> within_knock(const std::vector<Flight>& flights, const Flight& first,
                                        double knock) {
    std::vector<const Flight*> reached{&first};
    for (std::size_t i = 0; i < reached.size() && 4 * std::ssize(reached) <= kPieceBudget; ++i) {
        const Flight& own = *reached[i];
        for (const Flight& other : flights) {
            const double reach = own.radius + other.radius + knock + other.shift.norm();
            if (!other.is_static() && (own.centre - other.centre).norm() < reach &&
                std::ranges::count(reached, &other) == 0)
                reached.push_back(&other);
        }
    }
    return reached;
}

/// It has one substep if it cannot have more.
FastImpact plan(const State& state, std::span<const Flight* const> flights, double pace) {
    FastImpact impact;
    int elements = 0;
    for (const Flight* own : flights) {
        const ColliderId id{own->body->id, own->piece->id};
        const auto holds_it = [&](const auto& entry) {
            return ColliderId{entry.second.body, entry.second.piece} == id;
        };
        const auto joins_it = [&](const Joint& joint) {
            return !joint.is_broken && std::ranges::any_of(joint.ends, [&](const JointEnd& end) {
                return ColliderId{end.body, end.piece} == id;
            });
        };
        if (!own->piece->pinned.empty() || std::ranges::any_of(state.grabs, holds_it) ||
            std::ranges::any_of(state.joints, joins_it))
            return {};
        impact.pieces.insert(id);
        if (!own->piece->pose) elements += own->piece->solid->mesh.element_count();
    }
    const int affordable = std::min({kMostSoftSubsteps, kElementBudget / elements,
                                     kPieceBudget / static_cast<int>(flights.size())});
    if (affordable >= 4)
        impact.substeps =
            static_cast<int>(std::min<double>(affordable, std::ceil(pace / kSubstepPace)));
    return impact;
}

double fastest_soft_hit(const std::vector<Flight>& flights, const Flight& own) {
    double pace = 0.0;
    for (const Flight& other : flights) {
        if ((!own.piece->pose || !other.piece->pose) && own.hits(other))
            pace = std::max(pace, own.pace_against(other));
    }
    return pace;
}

}  // namespace

std::vector<FastImpact> find_fast_impacts(const State& state) {
    if (!state.settings.contact || state.indenter) return {};
    const auto is_soft = [](const Body& body) { return body.kind == Kind::kSoft; };
    if (std::ranges::none_of(state.bodies, is_soft)) return {};
    std::vector<Flight> flights;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (!body.is_half_space) flights.emplace_back(body, piece, state.settings.time_step);
        }
    }
    std::vector<FastImpact> impacts;
    std::set<ColliderId> seen;
    for (const Flight& own : flights) {
        if (own.is_static() || !(own.shift.norm() > kFastImpact * own.radius) ||
            seen.contains({own.body->id, own.piece->id}))
            continue;
        const double pace = fastest_soft_hit(flights, own);
        if (!(pace > kFastImpact)) continue;
        const std::vector<const Flight*> reached = within_knock(flights, own, own.shift.norm());
        FastImpact impact = plan(state, reached, pace);
        bool is_apart = true;
        for (const Flight* other : reached)
            is_apart &= seen.insert({other->body->id, other->piece->id}).second;
        if (is_apart && impact.substeps > 1) impacts.push_back(std::move(impact));
    }
    return impacts;
}

State isolated(const State& state, const FastImpact& impact) {
    State part{.settings = state.settings, .step = state.step, .bodies = state.bodies};
    part.settings.time_step /= impact.substeps;
    for (Body& body : part.bodies) {
        std::erase_if(body.pieces, [&](const Piece& piece) {
            return body.kind != Kind::kStatic && !impact.pieces.contains({body.id, piece.id});
        });
    }
    return part;
}

Absence::Absence(State& state, std::span<const State> parts) {
    for (const State& part : parts) {
        for (const Body& moved : part.bodies) {
            if (moved.kind == Kind::kStatic) continue;
            Body& body = *state.find_body(moved.id);
            for (const Piece& piece : moved.pieces) {
                const auto old = std::ranges::find(body.pieces, piece.id, &Piece::id);
                absentees_.push_back({&body, old - body.pieces.begin(), piece});
                body.pieces.erase(old);
            }
        }
    }
}

Absence::~Absence() {
    std::ranges::reverse(absentees_);
    for (auto& [body, place, piece] : absentees_)
        body->pieces.insert(body->pieces.begin() + place, std::move(piece));
}

}  // namespace choron
