#include "physics/world.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/error.h"
#include "base/parallel.h"
#include "physics/cutting/tearing.h"
#include "physics/cutting/tools.h"
#include "physics/solver/piece_step.h"

namespace choron {
namespace {

void move_pins_and_hands(State& state) {
    for (Body& body : state.bodies) {
        for (Pin& pin : body.pins) {
            if (pin.start > state.step || state.step >= pin.stop) continue;
            pin.time_moved += state.settings.time_step;
        }
    }
    for (auto& [id, grab] : state.grabs) grab.advance();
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

}  // namespace

void check_solver_limits(const State& state) {
    if (state.settings.solver != Solver::kNewton) return;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            if (piece.x.cols() <= NewtonSystem::kMostVertices) continue;
            throw Error(
                fmt::format("the newton solver takes pieces of up to {} vertices, and {} has {}",
                            NewtonSystem::kMostVertices, body.name, piece.x.cols()));
        }
    }
}

void World::step() {
    check_solver_limits(state);
    move_scalpels(state);
    tear(state);
    prepare();
    systems_.tick(state.step);
    move_pins_and_hands(state);

    std::vector<std::unique_ptr<PieceStep>> steps;
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces)
            steps.push_back(PieceStep::make(state, body, piece, systems_.of(body, piece)));
    }
    const auto for_all_pieces = [&](void (PieceStep::*stage)()) {
        parallel_for(steps.size(), [&](std::size_t i) { (*steps[i].*stage)(); });
    };
    const auto is_wanted = [&](int iteration) {
        return std::ranges::any_of(steps, [&](const auto& step) { return step->wants(iteration); });
    };

    for_all_pieces(&PieceStep::predict);
    for (int i = 0; is_wanted(i); ++i) {
        for_all_pieces(&PieceStep::aim);
        for_all_pieces(&PieceStep::find_contacts);
        for_all_pieces(&PieceStep::advance);
    }
    for_all_pieces(&PieceStep::finish);

    if (std::ranges::any_of(steps, &PieceStep::diverged)) ++state.recoveries;
    if (std::ranges::any_of(steps, &PieceStep::gave_up)) ++unconverged_steps_;
    weigh_indenter(state);
    let_go_of_finished_grabs(state);
    ++state.step;
    state.time += state.settings.time_step;
}

}  // namespace choron
