#include "scene/live_simulation.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/notices.h"

namespace choron {
namespace {

/// Ends slow work on a world that is no longer wanted.
struct Abandoned : std::exception {};

}  // namespace

LiveSimulation::LiveSimulation(const Scene& scene, Observer observer)
    : observer_(observer ? std::move(observer) : [](const Simulation&) {}), simulation_(scene) {
    observer_(simulation_);
    publish();
    thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void LiveSimulation::resume(const Scene& scene, const State& state) {
    const std::scoped_lock lock(mutex_);
    orders_ = {.restart = std::pair(scene, state), .extras = orders_.extras};
    wake_.notify_all();
}

void LiveSimulation::set_up(const Scene& scene) {
    const std::scoped_lock lock(mutex_);
    const bool is_set_up = !orders_.restart || orders_.is_set_up;
    orders_ = {
        .restart = std::pair(scene, scene.start), .is_set_up = is_set_up, .extras = orders_.extras};
    wake_.notify_all();
}

LiveSimulation::Status LiveSimulation::settled_status() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return !orders_.edits() && (status_.is_current || !is_busy_); });
    return status_;
}

void LiveSimulation::send(Command command) {
    const std::scoped_lock lock(mutex_);
    orders_.commands.push_back(std::move(command));
    wake_.notify_all();
}

void LiveSimulation::set_paused(bool paused) {
    const std::scoped_lock lock(mutex_);
    paused_ = paused;
    wake_.notify_all();
}

bool LiveSimulation::is_paused() const {
    const std::scoped_lock lock(mutex_);
    return paused_;
}

void LiveSimulation::halt() {
    std::unique_lock lock(mutex_);
    paused_ = true;
    wake_.notify_all();
    wake_.wait(lock, [&] { return !is_busy_ && !orders_.any(); });
}

void LiveSimulation::step_once() {
    const std::scoped_lock lock(mutex_);
    paused_ = true;
    ++orders_.steps;
    wake_.notify_all();
}

LiveSimulation::Status LiveSimulation::status() const {
    const std::scoped_lock lock(mutex_);
    Status status = status_;
    if (orders_.edits()) status.is_current = false;
    return status;
}

void LiveSimulation::ask_for(const Extras& extras) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(asked_for_, extras) == extras) return;
    orders_.extras = extras;
    wake_.notify_all();
}

std::optional<std::string> LiveSimulation::take_failure() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(failure_, std::nullopt);
}

void LiveSimulation::run(const std::stop_token& stop) {
    using Clock = std::chrono::steady_clock;
    Clock::time_point due = Clock::now();
    while (true) {
        std::unique_lock lock(mutex_);
        is_busy_ = false;
        wake_.notify_all();
        wake_.wait(lock, stop, [&] { return !paused_ || orders_.any(); });
        wake_.wait_until(lock, stop, due, [&] { return paused_ || orders_.restart; });
        if (stop.stop_requested()) return;
        Orders orders = std::exchange(orders_, {});
        if (!paused_ && !orders.restart) orders.steps = 1;
        is_busy_ = true;
        if (orders.edits()) status_.is_current = false;
        lock.unlock();

        const Clock::time_point start = Clock::now();
        try {
            obey(orders, stop);
        } catch (const Abandoned&) {
            continue;
        } catch (const std::exception& exception) {
            const std::scoped_lock guard(mutex_);
            status_.slow_work.clear();
            failure_ = describe(exception);
            paused_ = true;
        }
        // One late step is made up for. More are not, or a heavy moment would end in a rush.
        const auto h = std::chrono::duration_cast<Clock::duration>(
            std::chrono::duration<double>(simulation_.world.state.settings.time_step / speed_));
        due = std::clamp(due + h, start, start + h);
    }
}

void LiveSimulation::obey(const Orders& orders, const std::stop_token& stop) {
    extras_ = orders.extras.value_or(extras_);
    if (orders.restart) {
        simulation_ = Simulation(orders.restart->first, orders.restart->second);
        step_ms_ = 0.0;
        stage_ms_ = {};
        is_observed_ = false;
    }
    if ((orders.restart && !orders.is_set_up) || orders.steps > 0) {
        if (!std::exchange(is_observed_, true)) observer_(simulation_);
    }
    const Listener listener(
        [&](std::string_view stage, double /*part_done*/) {
            const std::scoped_lock lock(mutex_);
            if (stop.stop_requested() || orders_.restart) throw Abandoned();
            status_.slow_work = stage;
        },
        [this](const std::string& warning) {
            const std::scoped_lock lock(mutex_);
            failure_ = warning;
        });
    for (const Command& command : orders.commands) simulation_.obey(command);
    for (int i = 0; i < orders.steps; ++i) {
        const StageTimes before = simulation_.world.stage_ms();
        const double ms = simulation_.step();
        std::ranges::transform(simulation_.world.stage_ms(), before, stage_ms_.begin(),
                               std::minus());
        step_ms_ = step_ms_ == 0.0 ? ms : 0.9 * step_ms_ + 0.1 * ms;
        observer_(simulation_);
    }
    if (!orders.commands.empty()) simulation_.world.prepare();
    publish();
}

void LiveSimulation::publish() {
    const State& state = simulation_.world.state;
    Status status{std::make_shared<State>(state),
                  std::make_shared<Snapshot>(take_snapshot(state, extras_.inside)), step_ms_,
                  simulation_.world.factor_log(), stage_ms_};
    // Measuring gets a fifth of the time at most.
    if (extras_.energies && since_measuring_.ms() >= 5.0 * measuring_ms_) {
        since_measuring_ = {};
        energies_.emplace(state.time, energies_of(state));
        measuring_ms_ = since_measuring_.ms();
    }
    if (extras_.energies) status.energies = energies_;
    const std::scoped_lock lock(mutex_);
    status_ = std::move(status);
    wake_.notify_all();
}

}  // namespace choron
