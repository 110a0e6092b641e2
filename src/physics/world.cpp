#include "physics/world.h"

#include <algorithm>
#include <utility>
#include <vector>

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
}

std::vector<Grab*> grabs_on(State& state, BodyId body, PieceId piece) {
    std::vector<Grab*> grabs;
    for (auto& [id, grab] : state.grabs) {
        if (grab.body == body && grab.piece == piece) grabs.push_back(&grab);
    }
    return grabs;
}

void let_go_of_finished_grabs(State& state) {
    std::erase_if(state.grabs, [](const auto& entry) {
        return entry.second.lets_go_at_goal && entry.second.steps_to_goal == 0;
    });
}

}  // namespace

void World::step() {
    move_scalpels(state);
    tear(state);
    prepare();
    systems_.tick(state.step);
    move_pins_and_hands(state);

    std::vector<PieceStep> steps;
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            steps.emplace_back(piece, body.pins, grabs_on(state, body.id, piece.id),
                               systems_.of(body, piece), state.settings);
        }
    }
    const auto for_all_pieces = [&](void (PieceStep::*stage)()) {
        parallel_for(steps.size(), [&](std::size_t i) { (steps[i].*stage)(); });
    };

    for_all_pieces(&PieceStep::predict);
    for (int i = 0; i < state.settings.iterations; ++i) {
        for_all_pieces(&PieceStep::aim);
        for_all_pieces(&PieceStep::find_contacts);
        for_all_pieces(&PieceStep::advance);
    }
    for_all_pieces(&PieceStep::finish);

    if (std::ranges::any_of(steps, &PieceStep::diverged)) ++state.recoveries;
    let_go_of_finished_grabs(state);
    ++state.step;
    state.time += state.settings.time_step;
}

}  // namespace choron
