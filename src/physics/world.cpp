#include "physics/world.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/parallel.h"
#include "physics/solver/piece_step.h"
#include "physics/solver/piece_system.h"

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

std::vector<Grab*> grabs_on(State& state, BodyId body, int piece) {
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

World::World(State initial) : state(std::move(initial)) {}
World::World(World&&) noexcept = default;
World& World::operator=(World&&) noexcept = default;
World::~World() = default;

void World::step() {
    prepare();
    move_pins_and_hands(state);

    std::vector<PieceStep> steps;
    for (Body& body : state.bodies) {
        for (int i = 0; i < std::ssize(body.pieces); ++i) {
            Piece& piece = body.pieces[i];
            steps.emplace_back(piece, body.pins, grabs_on(state, body.id, i),
                               *systems_.at(piece.solid->revision), state.settings);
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

void World::prepare() {
    std::map<Revision, std::unique_ptr<PieceSystem>> needed;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) {
            std::unique_ptr<PieceSystem> system = std::move(systems_[piece.solid->revision]);
            PieceSystem::Inputs inputs(piece, body.materials, state.settings);
            if (system == nullptr || system->inputs() != inputs) {
                system.reset();
                system = std::make_unique<PieceSystem>(std::move(inputs));
                ++factorisations_;
            }
            needed[piece.solid->revision] = std::move(system);
        }
    }
    systems_ = std::move(needed);
}

double World::residual() {
    prepare();
    double worst = 0.0;
    for (const auto& [revision, system] : systems_) worst = std::max(worst, system->residual());
    return worst;
}

}  // namespace choron
