#include "world/collision_world.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/parallel.h"
#include "bodies/tolerances.h"

namespace choron {
namespace {

Collider boundary(ColliderId id, const Vec4& normal, double offset) {
    Mat4 rotation = rotation_from_w_to(normal).array().round();
    rotation.col(1).swap(rotation.col(3));
    rotation.col(3) *= -1.0;
    return Collider::half_space(id, {.rotation = rotation, .position = offset * normal});
}

/// Adds up to five of one pin's vertices, each the furthest from the span of those before.
void add_supports(const Piece& piece, int pin, std::vector<int>& supports) {
    std::vector<int> places;
    for (int i = 0; i < std::ssize(piece.pinned); ++i) {
        if (piece.pinned[i].pin == pin) places.push_back(i);
    }
    if (places.empty()) return;
    Points arms(4, std::ssize(places));
    for (int i = 0; i < arms.cols(); ++i)
        arms.col(i) = piece.solid->mesh.vertices.col(piece.pinned[places[i]].vertex);
    int furthest = 0;
    (arms.colwise() - Vec4(arms.rowwise().mean())).colwise().squaredNorm().maxCoeff(&furthest);
    arms.colwise() -= Vec4(arms.col(furthest));
    supports.push_back(places[furthest]);
    for (int i = 0; i < 4; ++i) {
        if (arms.colwise().norm().maxCoeff(&furthest) < kSlop * piece.solid->cell_size) break;
        const Vec4 axis = arms.col(furthest).normalized();
        arms -= axis * (axis.transpose() * arms).eval();
        supports.push_back(places[furthest]);
    }
}

/// While a piece is being cut, its collision mesh is made only once in so many steps.
constexpr int kLongestLag = 12;

bool may_lag(const Proxy& proxy, const Piece& piece, int step) {
    const bool is_being_cut = !piece.incisions.empty() || (piece.crack && step < piece.calm_until);
    return is_being_cut && (!proxy.shape->lags() ||
                            (step >= proxy.mesh_step && step - proxy.mesh_step < kLongestLag));
}

bool is_of(const Proxy& proxy, const Body& body, const Piece& piece, int step) {
    return proxy.id == ColliderId{body.id, piece.id} &&
           &proxy.shape->solid() == piece.solid.get() &&
           proxy.shape->is_soft() == (body.kind == Kind::kSoft) &&
           (!proxy.shape->lags() || may_lag(proxy, piece, step));
}

/// Whether a soft piece is the one that a proxy knows, but for a longer gash.
bool is_gashed_from(const Proxy& proxy, const Body& body, const Piece& piece) {
    const Solid& old = proxy.shape->solid();
    const Solid& now = *piece.solid;
    const int count = old.mesh.vertex_count();
    return proxy.shape->is_soft() && body.kind == Kind::kSoft && !now.is_affine() &&
           std::abs(now.rest_volume - old.rest_volume) < 1e-9 * old.rest_volume &&
           now.mesh.vertex_count() >= count &&
           now.mesh.vertices.leftCols(count) == old.mesh.vertices;
}

/// It has no shape if it needs a new one.
Proxy successor(Proxy known, const Body& body, const Piece& piece, int step) {
    if (is_of(known, body, piece, step)) return known;
    if (!may_lag(known, piece, step) || !is_gashed_from(known, body, piece))
        return {.id = known.id};
    return {.id = known.id,
            .shape = std::make_shared<CollisionShape>(piece.solid, known.shape),
            .mesh_step = known.shape->lags() ? known.mesh_step : step};
}

}  // namespace

std::vector<Collider> boundaries_of(const Settings& settings) {
    std::vector<Collider> all;
    if (settings.floor)
        all.push_back(boundary({ColliderId::kFloor}, Vec4::UnitY(), *settings.floor));
    if (!settings.walls) return all;
    for (int axis = 0; axis < 4; ++axis) {
        if (axis != 1 || !settings.floor) {
            all.push_back(boundary({ColliderId::kWalls, 2 * axis}, Vec4::Unit(axis),
                                   settings.walls->min[axis]));
        }
        all.push_back(boundary({ColliderId::kWalls, 2 * axis + 1}, -Vec4::Unit(axis),
                               -settings.walls->max[axis]));
    }
    return all;
}

const Inertia& Proxy::inertia() {
    if (!known_inertia ||
        !std::ranges::equal(densities, body->materials, {}, {}, &Material::density)) {
        densities.resize(body->materials.size());
        std::ranges::transform(body->materials, densities.begin(), &Material::density);
        known_inertia = std::make_unique<Inertia>(*piece->solid, body->materials);
    }
    return *known_inertia;
}

const std::vector<int>& Proxy::pin_supports() {
    const auto key = [](const PinnedVertex& held) { return std::pair(held.vertex, held.pin); };
    if (std::ranges::equal(pinned, piece->pinned, {}, {}, key)) return supports;
    pinned.resize(piece->pinned.size());
    std::ranges::transform(piece->pinned, pinned.begin(), key);
    supports.clear();
    for (int pin = 0; pin < std::ssize(body->pins); ++pin) add_supports(*piece, pin, supports);
    return supports;
}

void CollisionWorld::follow(State& state) {
    std::size_t count = 0;
    bool is_same = true;
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            is_same =
                is_same && count < proxies.size() && is_of(proxies[count], body, piece, state.step);
            if (is_same)
                std::tie(proxies[count].body, proxies[count].piece) = std::pair(&body, &piece);
            ++count;
        }
    }
    if (is_same && count == proxies.size()) return;

    std::map<ColliderId, Proxy> old;
    for (Proxy& proxy : std::exchange(proxies, {})) old[proxy.id] = std::move(proxy);
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            auto known = old.extract({body.id, piece.id});
            Proxy& proxy = proxies.emplace_back(
                known ? successor(std::move(known.mapped()), body, piece, state.step)
                      : Proxy{.id = {body.id, piece.id}});
            std::tie(proxy.body, proxy.piece) = std::pair(&body, &piece);
        }
    }
    parallel_for(proxies.size(), [&](std::size_t i) {
        Proxy& proxy = proxies[i];
        if (proxy.shape) return;
        if (proxy.body->kind == Kind::kRigid) proxy.inertia();
        proxy.shape =
            std::make_shared<CollisionShape>(proxy.piece->solid, proxy.body->kind == Kind::kSoft);
    });
    broad_phase = BroadPhase(static_cast<int>(proxies.size()));
}

void CollisionWorld::find_joint_edges(State& state) {
    joint_edges.clear();
    std::map<ColliderId, int> places;
    for (int i = 0; i < std::ssize(proxies) && !state.joints.empty(); ++i)
        places[proxies[i].id] = i;
    const auto proxy_of = [&](const JointEnd& end) {
        return end.is_world() ? JointEdge::kWorld : places.at({end.body, end.piece});
    };
    for (Joint& joint : state.joints) {
        if (!joint.is_broken)
            joint_edges.push_back({&joint, {proxy_of(joint.ends[0]), proxy_of(joint.ends[1])}});
    }
}

bool CollisionWorld::is_fresh() const {
    return std::ranges::none_of(proxies, [](const Proxy& proxy) { return proxy.shape->lags(); });
}

Collider CollisionWorld::collider_of(int proxy, const RigidPose& pose) const {
    const Proxy& own = proxies[proxy];
    if (own.body->is_half_space) return Collider::half_space(own.id, pose);
    return Collider::rigid(own.id, *own.shape, pose);
}

void CollisionWorld::sweep(const State& state,
                           std::span<const std::unique_ptr<SoftSurface>> surfaces,
                           const Vec4& indenter_velocity) {
    const Settings& settings = state.settings;
    const double h = settings.time_step;
    const double fall = settings.gravity.norm() * h * h;
    colliders.clear();
    unbounded.clear();
    for (int i = 0; i < std::ssize(proxies); ++i) {
        const Proxy& proxy = proxies[i];
        const std::optional<RigidPose>& pose = proxy.piece->pose;
        Collider& collider = colliders.emplace_back(pose ? collider_of(i, *pose)
                                                         : Collider::soft(proxy.id, *surfaces[i]));
        collider.is_dynamic = proxy.body->kind != Kind::kStatic;
        if (proxy.body->is_half_space && settings.contact) unbounded.push_back(i);
    }
    for (const Collider& collider : boundaries_of(settings)) {
        unbounded.push_back(static_cast<int>(colliders.size()));
        colliders.push_back(collider);
    }
    if (state.indenter) {
        Ball ball = state.indenter->ball();
        ball.centre -= h * indenter_velocity;
        unbounded.push_back(static_cast<int>(colliders.size()));
        colliders.push_back(Collider::ball({ColliderId::kIndenter}, ball, indenter_velocity));
    }

    // A soft piece by itself needs no box, and that would cost a pass over its surface.
    const bool is_alone = proxies.size() == 1 && !state.indenter;
    for (int i = 0; i < std::ssize(colliders); ++i) {
        Collider& collider = colliders[i];
        if (is_alone && collider.surface != nullptr) continue;
        collider.sweep(h, collider.is_dynamic ? fall : 0.0);
        if (!is_proxy(i) || collider.type == Collider::kHalfSpace) continue;
        broad_phase.move(i, collider.box,
                         kFatMargin * collider.radius + collider.shift.norm() / 2.0);
    }
    if (settings.contact) broad_phase.update();
}

}  // namespace choron
