#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "bodies/inertia.h"
#include "bodies/state.h"
#include "collision/broad_phase.h"
#include "collision/collider.h"

namespace choron {

/// The floor and the walls, as half-spaces with the world outside them.
std::vector<Collider> boundaries_of(const Settings& settings);

/// A piece's entry in the broad phase, with what is worth keeping of its shape.
struct Proxy {
    /// Of a piece that is not soft. It follows the materials.
    const Inertia& inertia();

    /// A few of a rigid piece's `pinned`, by their places in that list, which hold it as all do.
    const std::vector<int>& pin_supports();

    ColliderId id;
    std::shared_ptr<const CollisionShape> shape;
    int mesh_step = 0;  ///< if that lags, the step in which it began to

    /// In the state that was last followed.
    Body* body = nullptr;
    Piece* piece = nullptr;

    std::unique_ptr<Inertia> known_inertia;
    std::vector<double> densities;  ///< from which that was found
    std::vector<int> supports;
    std::vector<std::pair<int, int>>
        pinned;  ///< the vertices and pins from which those were chosen
};

/// A joint that holds, and the proxies of its ends.
struct JointEdge {
    static constexpr int kWorld = -1;

    Joint* joint;
    std::array<int, 2> proxies;
};

/// The colliders of a state, and the broad phase over them. It is only a cache: it follows whatever
/// happens to the state, and has no say in any result while it `is_fresh`.
class CollisionWorld {
public:
    /// Makes and drops proxies until there is one for each piece, in the state's order.
    void follow(State& state);

    /// Makes `joint_edges`. The state's joints must have followed their matter.
    void find_joint_edges(State& state);

    /// Whether it is as a new one would be. During a stroke, collision meshes lag.
    bool is_fresh() const;

    /// Sets a collider on its way through the step: one for each proxy, then the boundaries, and
    /// then any indenter. `surfaces` has a place for each proxy.
    void sweep(const State& state, std::span<const std::unique_ptr<SoftSurface>> surfaces,
               const Vec4& indenter_velocity);

    /// A proxy's, in a pose.
    Collider collider_of(int proxy, const RigidPose& pose) const;

    bool is_proxy(int collider) const { return collider < std::ssize(proxies); }

    std::vector<Proxy> proxies;
    std::vector<JointEdge> joint_edges;
    std::vector<Collider> colliders;
    BroadPhase broad_phase;

    /// The colliders that every piece is tried against, which the broad phase does not hold.
    std::vector<int> unbounded;
};

}  // namespace choron
