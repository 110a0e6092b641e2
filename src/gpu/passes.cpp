#include "gpu/passes.h"

#include <fmt/core.h>

#include <algorithm>

#include "linalg/aggregation.h"

namespace choron::gpu {
namespace {

/// Mesa ends a shader whose loops have gone round 65,535 times, and other drivers one that is slow.
constexpr int kVisitsAtOnce = 384;

}  // namespace

Passes::Passes(Programs& programs, const PackedRun& run)
    : programs_(programs), run_(run), body_count_(static_cast<int>(run.bodies.size()) - 1) {
    for (const Body& body : run.bodies) {
        for (const auto count : {&Body::vertex_count, &Body::element_count, &Body::coarse_count,
                                 &Body::iterations, &Body::learns_from_coasting})
            most_.*count = std::max(most_.*count, body.*count);
    }
}

int Passes::dispatch_all() {
    start();
    for (iteration_ = 0; iteration_ < most_.iterations; ++iteration_) iterate();
    return dispatches_;
}

void Passes::start() {
    reduce({"begin"});
    dispatch(program("elements", {"evaluate", 1}), groups_for(most_.element_count), body_count_);
    reduce({"lag_gradient", 3, "energies"});
    try_move(kStarting);
    if (most_.learns_from_coasting != 0) try_move(kCoasting);
}

// See `Island::deform`.
void Passes::iterate() {
    purpose_ = kDirecting;
    reduce({"find_unbalanced", 10});
    deform({.name = "aim", .sums = 10, .is_for_rigid_bodies = true});
    if (!run_.rows.empty()) correct_forces();
    try_move(kMoving);
    if (!run_.rows.empty()) over_rows({"commit", 5});
    reduce({.name = "adopt", .sums = 10, .is_for_rigid_bodies = true});
    reduce({"move_rigidly"});
}

void Passes::try_move(Purpose purpose) {
    purpose_ = purpose;
    const Pass place{"place_trial", kMostSums, "energies"};
    dispatch(program("vertices", place), groups_for(most_.vertex_count), body_count_);
    dispatch(program("elements", {"evaluate", 1}), groups_for(most_.element_count), body_count_);
    dispatch(program("bodies", place), 1, body_count_);
    reduce({"judge_trial", 3});
}

/// L-BFGS, round one cycle.
void Passes::deform(const Pass& conclusion) {
    reduce({"balance", 2});
    cycle();
    reduce({"project", 2});
    reduce(conclusion);
}

void Passes::cycle() {
    for (const Pass& pass : std::initializer_list<Pass>{{"load"},
                                                        {"begin_smoothing"},
                                                        {"end_smoothing"},
                                                        {"find_residual"},
                                                        {"restrict_residual", 1},
                                                        {"solve_coarse", 1},
                                                        {"prolong"},
                                                        {"find_residual"},
                                                        {"begin_smoothing"},
                                                        {"end_smoothing"}}) {
        const Program& own = program("cycle", pass);
        own.set("weight", double{Aggregation::smoothing_weight(0, 1)});
        dispatch(own, pass.sums > 0 ? most_.coarse_count : groups_for(most_.vertex_count),
                 body_count_);
    }
}

void Passes::correct_forces() {
    over_rows({"prepare", 5});
    const Program& sweep = program("rows", {"sweep", 5});
    for (int first = 0; first < run_.most_visits; first += kVisitsAtOnce) {
        sweep.set("first_visit", first);
        sweep.set("end_visit", first + kVisitsAtOnce);
        dispatch(sweep, 1, run_.island_count);
    }
    over_rows({"tally", 5});
    reduce({"propose", 10, "tallies", true});

    purpose_ = kResponding;
    deform({"respond", 1});
    purpose_ = kMoving;
    dispatch(program("bodies", {.name = "find_dual_step", .is_for_rigid_bodies = true}), 1,
             body_count_);
}

void Passes::reduce(const Pass& pass) {
    dispatch(program("vertices", pass), groups_for(most_.vertex_count), body_count_);
    if (pass.sums > 0) dispatch(program("bodies", pass), 1, body_count_);
}

void Passes::over_rows(const Pass& pass) {
    dispatch(program("rows", pass), run_.most_batches, run_.island_count);
}

const Program& Passes::program(std::string_view file, const Pass& pass) {
    const std::string key = fmt::format("{}/{}", file, pass.name);
    if (const auto found = programs_.find(key); found != programs_.end()) return found->second;
    const std::string source = fmt::format("solver_{}.comp", file);
    const std::string defines = fmt::format(
        "#define PASS {}\n#define SUMS {}\n#define FURTHER_SUMS share_of_{}\n"
        "#define IS_FOR_RIGID_BODIES {}",
        pass.name, pass.sums, pass.further_sums, pass.is_for_rigid_bodies);
    return programs_.try_emplace(key, std::initializer_list<std::string_view>{source}, defines)
        .first->second;
}

void Passes::dispatch(const Program& program, int groups, int bodies) {
    program.use();
    program.set("purpose", int{purpose_});
    program.set("iteration", iteration_);
    glDispatchCompute(groups, bodies, 1);
    glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    ++dispatches_;
}

}  // namespace choron::gpu
