#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "base/timing.h"
#include "scene/simulation.h"
#include "world/measures.h"

namespace choron {

/// Runs a scene in real time on a thread of its own. A heavy scene slows down, but only `halt`
/// ever waits for a step.
class LiveSimulation {
public:
    /// What the thread last published.
    struct Status {
        std::shared_ptr<const State> state;
        std::shared_ptr<const Snapshot> snapshot;
        double step_ms = 0.0;  ///< a running mean
        FactorLog factors;
        StageTimes stage_ms{};  ///< of the last step
        std::optional<std::pair<double, Energies>>
            energies;            ///< if wanted: the newest, with its time
        bool is_current = true;  ///< whether it shows all the commands that were sent
        std::string slow_work;   ///< that is holding up the next step
    };

    /// What is published only on request, since it takes time.
    struct Extras {
        std::optional<Quantity> inside;
        bool energies = false;

        bool operator==(const Extras&) const = default;
    };

    /// Is called with the first state, and then on the simulation's thread with each later one.
    using Observer = std::function<void(const Simulation&)>;

    explicit LiveSimulation(const Scene& scene, Observer observer = {});

    /// Goes back to step 0 of this scene. Commands that were not carried out yet are dropped.
    void restart(const Scene& scene) { resume(scene, scene.start); }

    /// The same, from a later state of the scene.
    void resume(const Scene& scene, const State& state);

    /// The same as `restart`, for a set-up that is being edited. The observer sees only the last of
    /// these, when a step follows it.
    void set_up(const Scene& scene);

    /// The command is carried out before the next step, or at once if paused.
    void send(Command command);

    void set_paused(bool paused);
    bool is_paused() const;

    /// Pauses, and returns once the step that is under way has ended.
    void halt();

    /// Returns once the status shows all that has been sent.
    Status settled_status();

    /// Simulated seconds in a real one, while the steps keep up.
    void set_speed(double speed) { speed_ = speed; }
    double speed() const { return speed_; }

    /// Pauses, after one more step.
    void step_once();

    Status status() const;

    void ask_for(const Extras& extras);

    /// Why the simulation has paused itself, if it has done so since the last call.
    std::optional<std::string> take_failure();

private:
    /// What callers ask of the thread.
    struct Orders {
        std::optional<std::pair<Scene, State>> restart;
        std::vector<Command> commands;
        bool is_set_up = false;
        int steps = 0;
        std::optional<Extras> extras;

        bool edits() const { return restart || !commands.empty(); }
        bool any() const { return edits() || steps > 0 || extras; }
    };

    void run(const std::stop_token& stop);
    void obey(const Orders& orders, const std::stop_token& stop);
    void publish();

    Observer observer_;
    Simulation simulation_;  ///< this and the next seven belong to the thread
    bool is_observed_ = true;
    double step_ms_ = 0.0;
    StageTimes stage_ms_{};
    Extras extras_;
    std::optional<std::pair<double, Energies>> energies_;
    Stopwatch since_measuring_;
    double measuring_ms_ = 0.0;

    mutable std::mutex mutex_;  ///< guards the six members after wake_
    std::condition_variable_any wake_;
    bool is_busy_ = false;
    Orders orders_;
    Extras asked_for_;
    bool paused_ = false;
    Status status_;
    std::optional<std::string> failure_;

    std::atomic<double> speed_ = 1.0;
    std::jthread thread_;
};

}  // namespace choron
