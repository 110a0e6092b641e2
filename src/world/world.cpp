#include "world/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "base/error.h"
#include "base/parallel.h"
#include "bodies/joining.h"
#include "bodies/sleep.h"
#include "cutting/tearing.h"
#include "cutting/tools.h"
#include "world/fast_impacts.h"
#include "world/grouping.h"

namespace choron {
namespace {

void move_pins_and_hands(State& state) {
    for (Body& body : state.bodies) {
        for (std::size_t i = 0; i < body.pins.size(); ++i) {
            Pin& pin = body.pins[i];
            if (!pin.moves_in(state.step)) continue;
            pin.time_moved += state.settings.time_step;
            if (body.kind == Kind::kStatic || (pin.velocity.isZero(0.0) && pin.spin.isZero(0.0)))
                continue;
            for (Piece& piece : body.pieces) {
                if (!piece.pinned.empty()) wake(piece);
            }
        }
    }
    for (auto& [id, grab] : state.grabs) {
        Body& holder = *state.find_body(grab.body);
        grab.advance();
        grab.twist(holder, state.settings.time_step);
        wake(*std::ranges::find(holder.pieces, grab.piece, &Piece::id));
    }
}

void wake_motors(State& state) {
    for (const Joint& joint : state.joints) {
        if (joint.is_broken || !joint.motor || joint.motor->speed == 0.0) continue;
        for (const JointEnd& end : joint.ends) {
            Body* const body = state.find_body(end.body);
            if (body != nullptr && body->kind != Kind::kStatic)
                wake(*std::ranges::find(body->pieces, end.piece, &Piece::id));
        }
    }
}

/// Returns its velocity.
Vec4 move_indenter(State& state) {
    if (!state.indenter) return Vec4::Zero();
    const double before = state.indenter->depth();
    if (state.indenter->advance())
        return (state.indenter->depth() - before) / state.settings.time_step *
               state.indenter->direction;
    state.indenter.reset();
    release_contacts(state, ColliderId::kIndenter);
    return Vec4::Zero();
}

void measure_indenter_force(State& state) {
    if (!state.indenter) return;
    Vec4 sum = Vec4::Zero();
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            for (const CachedContact& contact : piece.cache.contacts_with({ColliderId::kIndenter}))
                sum += contact.force;
        }
    }
    state.indenter->force = sum.dot(state.indenter->direction);
}

void let_go_of_finished_grabs(State& state) {
    std::erase_if(state.grabs, [](const auto& entry) {
        return entry.second.lets_go_at_goal && entry.second.steps_to_goal == 0;
    });
}

/// A static piece turns about its centre of mass. One that is still counts as asleep, once its
/// neighbours have had a step to notice it.
void move_obstacle(Proxy& proxy, double time_step) {
    std::optional<RigidPose>& pose = proxy.piece->pose;
    if (!pose) return;
    proxy.piece->cache.is_asleep = pose->is_still();
    if (!pose->is_still()) pose = pose->coasted(time_step);
}

}  // namespace

void check_solver_limits(const State& state) {
    if (state.settings.solver != Solver::kNewton) return;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (body.kind != Kind::kSoft || piece.x().cols() <= NewtonSystem::kMostVertices)
                continue;
            throw Error(
                fmt::format("the newton solver takes pieces of up to {} vertices, and {} has {}",
                            NewtonSystem::kMostVertices, body.name, piece.x().cols()));
        }
    }
}

World::World(State initial)
    : state(std::move(initial)), collision_(std::make_unique<CollisionWorld>()) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

bool World::can_be_resumed() const {
    return systems_.is_fresh() && collision_->is_fresh();
}

const GpuLog* World::gpu_log() const {
    return gpu_ != nullptr ? &gpu_->log() : nullptr;
}

void World::prepare() {
    follow_matter(state);
    systems_.follow(state);
    collision_->follow(state);
}

void World::step() {
    StageClock clock;
    check_solver_limits(state);
    if ((state.settings.solver == Solver::kGpu) != (gpu_ != nullptr))
        gpu_ = gpu_ == nullptr ? std::make_unique<GpuSolver>() : nullptr;
    move_scalpels(state);
    tear(state, std::bind_front(&SystemCache::stretch_bound, &systems_));
    prepare();
    systems_.tick(state.step);
    move_pins_and_hands(state);
    wake_motors(state);
    const Vec4 indenter_velocity = move_indenter(state);
    clock.end(StepStage::kCut);

    if (const std::vector<State> parts = step_fast_impacts(); parts.empty()) {
        move_pieces(clock, indenter_velocity);
    } else {
        clock.end(StepStage::kSolve);
        const Absence absence(state, parts);
        collision_->follow(state);
        move_pieces(clock, indenter_velocity);
    }
    measure_indenter_force(state);
    let_go_of_finished_grabs(state);
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) piece.acceleration.setZero();
    }
    ++state.step;
    state.time += state.settings.time_step;
    clock.end(StepStage::kFinish);
    std::ranges::transform(stage_ms_, clock.ms, stage_ms_.begin(), std::plus());
}

std::vector<State> World::step_fast_impacts() {
    std::vector<State> parts;
    for (const FastImpact& impact : find_fast_impacts(state)) {
        World part(isolated(state, impact));
        StageClock clock;
        for (int i = 0; i < impact.substeps; ++i) {
            part.prepare();
            part.move_pieces(clock, Vec4::Zero());
        }
        state.recoveries += std::min(1, part.state.recoveries);
        parts.push_back(std::move(part.state));
    }
    return parts;
}

void World::predict(std::span<std::unique_ptr<SoftStep>> soft,
                    std::span<std::unique_ptr<SoftSurface>> surfaces) {
    std::vector<std::size_t> due;
    for (std::size_t i = 0; i < soft.size(); ++i) {
        const Proxy& proxy = collision_->proxies[i];
        if (proxy.piece->pose || soft[i] != nullptr) continue;
        if (is_active(*proxy.piece)) {
            PieceSystem& system = systems_.of(*proxy.body, *proxy.piece);
            soft[i] = gpu_ != nullptr
                          ? gpu_->make_step(state.settings, *proxy.body, *proxy.piece, system)
                          : SoftStep::make(state.settings, *proxy.body, *proxy.piece, system);
        }
        if (soft[i] != nullptr || surfaces[i] == nullptr) due.push_back(i);
    }
    parallel_for(due.size(), [&](std::size_t place) {
        const std::size_t i = due[place];
        const Proxy& proxy = collision_->proxies[i];
        if (soft[i] != nullptr) soft[i]->predict();
        surfaces[i] = std::make_unique<SoftSurface>(
            *proxy.shape, *proxy.piece,
            soft[i] != nullptr ? soft[i]->positions() : proxy.piece->x());
    });
}

void World::move_pieces(StageClock& clock, const Vec4& indenter_velocity) {
    const auto is_awake = [](const Proxy& proxy) { return is_active(*proxy.piece); };
    if (indenter_velocity.isZero(0.0) && std::ranges::none_of(collision_->proxies, is_awake))
        return;
    for (Proxy& proxy : collision_->proxies) {
        std::optional<RigidPose>& pose = proxy.piece->pose;
        if (pose && proxy.body->kind == Kind::kStatic && !pose->spin.isZero(0.0))
            pose = pose->about(proxy.inertia().centre());
    }
    collision_->find_joint_edges(state);
    if (gpu_ != nullptr) gpu_->begin_step(state);
    std::vector<std::unique_ptr<SoftStep>> soft(collision_->proxies.size());
    std::vector<std::unique_ptr<SoftSurface>> surfaces(soft.size());
    for (bool has_woken_any = true; has_woken_any;) {
        predict(soft, surfaces);
        clock.end(StepStage::kPredict);
        collision_->sweep(state, surfaces, indenter_velocity);
        has_woken_any = wake_soft_neighbours(*collision_, state.settings.contact);
    }
    Grouping grouping(state, *collision_, soft);
    std::deque<Group>& groups = grouping.groups();
    clock.end(StepStage::kSearch);

    const auto awake =
        static_cast<int>(std::ranges::count(collision_->colliders, true, &Collider::is_dynamic));
    parallel_for(groups.size(), [&](std::size_t i) { groups[i].step(awake, gpu_.get()); });
    if (gpu_ != nullptr) gpu_->end_step(soft);
    StageTimes shares{};
    for (const Group& group : groups)
        std::ranges::transform(shares, group.stage_ms(), shares.begin(), std::plus());
    clock.end(shares);

    for (Proxy& proxy : collision_->proxies) {
        if (proxy.body->kind == Kind::kStatic) move_obstacle(proxy, state.settings.time_step);
    }
    for (const JointEdge& edge : collision_->joint_edges) {
        Joint& joint = *edge.joint;
        if (joint.is_broken || joint.force.norm() > joint.breaks_at) break_joint(joint, state);
    }
    if (std::ranges::any_of(groups, &Group::has_diverged)) ++state.recoveries;
    if (std::ranges::any_of(soft, [](const auto& own) { return own && own->gave_up(); }))
        ++unconverged_steps_;

    // In a heap, freeing these is worth threads too.
    std::erase(soft, nullptr);
    std::erase(surfaces, nullptr);
    parallel_for(soft.size(), [&](std::size_t i) {
        soft[i].reset();
        surfaces[i].reset();
    });
}

}  // namespace choron
