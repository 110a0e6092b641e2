#include "physics/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/parallel.h"
#include "base/timing.h"
#include "physics/contact/contacts.h"
#include "physics/cutting/tearing.h"
#include "physics/cutting/tools.h"
#include "physics/solver/piece_step.h"
#include "physics/solver/rigid_step.h"

namespace choron {
namespace {

void move_pins_and_hands(State& state) {
    for (Body& body : state.bodies) {
        for (Pin& pin : body.pins) {
            if (pin.start > state.step || state.step >= pin.stop) continue;
            pin.time_moved += state.settings.time_step;
        }
    }
    for (auto& [id, grab] : state.grabs) {
        grab.advance();
        grab.twist(*state.find_body(grab.body), state.settings.time_step);
    }
    if (state.indenter && !state.indenter->advance()) state.indenter.reset();
}

void weigh_indenter(State& state) {
    if (!state.indenter) return;
    Vec4 sum = Vec4::Zero();
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            for (const ContactForce& contact : piece.indenter_forces) sum += contact.force;
        }
    }
    state.indenter->force = sum.dot(state.indenter->direction);
}

void let_go_of_finished_grabs(State& state) {
    std::erase_if(state.grabs, [](const auto& entry) {
        return entry.second.lets_go_at_goal && entry.second.steps_to_goal == 0;
    });
}

std::vector<std::unique_ptr<Mover>> make_movers(State& state, SystemCache& systems) {
    std::vector<std::unique_ptr<Mover>> movers;
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            if (body.kind == Kind::kSoft) {
                movers.push_back(PieceStep::make(state, body, piece, systems.of(body, piece)));
            } else {
                movers.push_back(
                    std::make_unique<RigidStep>(state, body, piece, systems.shape_of(body, piece)));
            }
        }
    }
    return movers;
}

/// Returns false if no island had a use for it.
bool iterate(std::vector<Island>& islands, int iteration) {
    std::vector<Island*> busy;
    for (Island& island : islands) {
        if (island.wants(iteration)) busy.push_back(&island);
    }
    parallel_for(busy.size(), [&](std::size_t i) { busy[i]->iterate(); });
    return !busy.empty();
}

}  // namespace

void check_solver_limits(const State& state) {
    if (state.settings.solver != Solver::kNewton) return;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (body.kind != Kind::kSoft || piece.x.cols() <= NewtonSystem::kMostVertices) continue;
            throw Error(
                fmt::format("the newton solver takes pieces of up to {} vertices, and {} has {}",
                            NewtonSystem::kMostVertices, body.name, piece.x.cols()));
        }
    }
}

void World::step() {
    Stopwatch stopwatch;
    const auto end_stage = [&](StepStage stage) {
        stage_ms_[static_cast<std::size_t>(stage)] += std::exchange(stopwatch, {}).ms();
    };
    check_solver_limits(state);
    move_scalpels(state);
    tear(state);
    prepare();
    systems_.tick(state.step);
    move_pins_and_hands(state);
    end_stage(StepStage::kCut);

    const std::vector<std::unique_ptr<Mover>> movers = make_movers(state, systems_);
    parallel_for(movers.size(), [&](std::size_t i) { movers[i]->predict(); });
    end_stage(StepStage::kPredict);

    Contacts contacts(state, movers);
    end_stage(StepStage::kSearch);
    for (unsigned i = 0; iterate(contacts.islands(), static_cast<int>(i)); ++i) {
        end_stage(StepStage::kSolve);
        if (i == 0 || i == 2 || (i > 8 && std::has_single_bit(i))) contacts.look_again();
        end_stage(StepStage::kSearch);
    }

    std::vector<Island>& islands = contacts.islands();
    const std::vector<Mover*>& awake = contacts.awake();
    parallel_for(islands.size(), [&](std::size_t i) { islands[i].rebound(); });
    end_stage(StepStage::kSolve);
    parallel_for(awake.size(), [&](std::size_t i) { awake[i]->finish(); });
    contacts.finish();
    end_stage(StepStage::kFinish);

    if (std::ranges::any_of(awake, &Mover::diverged)) ++state.recoveries;
    if (std::ranges::any_of(awake, &Mover::gave_up)) ++unconverged_steps_;
    weigh_indenter(state);
    let_go_of_finished_grabs(state);
    ++state.step;
    state.time += state.settings.time_step;
}

}  // namespace choron
