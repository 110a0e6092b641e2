#include "recording/footage.h"

#include <cassert>
#include <cmath>
#include <utility>

#include "scene/scripted_gesture.h"

namespace choron {
namespace {

/// A time that is this near to a step's, as a part of a step, is taken to be the step's.
constexpr double kSameTime = 1e-4;

class RecordedFootage final : public Footage {
public:
    explicit RecordedFootage(Recording recording)
        : recording_(std::move(recording)), reader_(recording_.file) {
        keyframes = recording_.keyframes;
        set_edits(recording_.edits);
    }

    int last_step() const override { return recording_.last_step(); }
    double time_of(int step) const override { return recording_.time_of(step); }

private:
    Moment fetch(int step) override {
        const auto [clip, index] = recording_.locate(step);
        return reader_.read(clip, index);
    }

    Recording recording_;
    ClipReader reader_;
};

class SimulatedFootage final : public Footage {
public:
    SimulatedFootage(const Scene& scene, int steps, std::function<void(int)> before_step)
        : simulation_(scene), steps_(steps), before_step_(std::move(before_step)) {}

    int last_step() const override { return steps_; }
    double time_of(int step) const override {
        return step * simulation_.world.state.settings.time_step;
    }

private:
    Moment fetch(int step) override {
        assert(step >= taken_);
        for (; taken_ < step; ++taken_) {
            if (before_step_) before_step_(taken_);
            simulation_.step();
        }
        return Moment::of(simulation_);
    }

    Display display_at(int /*step*/) override { return simulation_.scene()->display; }

    Simulation simulation_;
    int steps_;
    int taken_ = 0;
    std::function<void(int)> before_step_;
};

}  // namespace

std::unique_ptr<Footage> Footage::of(Recording recording) {
    return std::make_unique<RecordedFootage>(std::move(recording));
}

std::unique_ptr<Footage> Footage::of(const Scene& scene, int steps,
                                     std::function<void(int)> before_step) {
    return std::make_unique<SimulatedFootage>(scene, steps, std::move(before_step));
}

void Footage::set_edits(Edits edits) {
    player_ = EditPlayer(std::move(edits));
    outdated_ = std::exchange(loaded_, {});
    trailed_step_ = std::numeric_limits<int>::max();
}

Original original_of(Recording recording) {
    recording.edits = {};
    const std::shared_ptr<Footage> footage = Footage::of(std::move(recording));
    return {footage->last_step(), [footage](int step) { return footage->time_of(step); },
            [footage](int step) { return footage->moment(step).state; }};
}

int Footage::step_at(double time) const {
    int low = 0;
    for (int high = last_step(); low < high;) {
        const int middle = high - (high - low) / 2;
        if (time >= std::lerp(time_of(middle), time_of(middle - 1), kSameTime)) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

Shot Footage::shot(double time) {
    const int step = step_at(time);
    const double late = time - time_of(step);
    Display display = display_at(step);
    if (adjust_display) adjust_display(display);
    if (display.overlays.has(Overlay::kTrails)) follow_trails(step);
    const Moment& now = moment(step);
    const std::optional<Quantity> inside = display.inner_quantity();
    Shot shot{snapshot(step, inside), now.view.value_or(now.scene->view_at(now.state.time + late)),
              now.gesture, display, trails_.tracers(now.state, display.overlays)};
    shot.gesture.add(scripted_gesture(*now.scene, now.state));

    const double fraction = step < last_step() ? late / (time_of(step + 1) - time_of(step)) : 0.0;
    if (fraction > kSameTime) {
        shot.snapshot = between(std::move(shot.snapshot), snapshot(step + 1, inside), fraction);
        if (const std::optional<View>& next = moment(step + 1).view)
            shot.view = between(shot.view, *next, fraction);
    }
    if (!keyframes.empty()) shot.view = view_at(keyframes, time);
    if (adjust_view) adjust_view(shot.view);
    return shot;
}

void Footage::follow_trails(int step) {
    const int oldest = step_at(time_of(step) - Trails::kSeconds);
    if (trailed_step_ > step || trailed_step_ < oldest) {
        trails_ = {};
        trailed_step_ = oldest - 1;
    }
    while (trailed_step_ < step) trails_.follow(moment(++trailed_step_).state);
}

Footage::Loaded& Footage::load(int step) {
    // The old ones go afterwards, so that topology which they share is not unpacked again.
    if (!loaded_.contains(step)) {
        Moment moment = fetch(step);
        if (player_.apply(step, moment.state)) moment.is_checkpoint = false;
        loaded_.emplace(step, Loaded{std::move(moment)});
    }
    std::erase_if(loaded_, [&](const auto& entry) { return std::abs(entry.first - step) > 1; });
    return loaded_.at(step);
}

const Snapshot& Footage::snapshot(int step, std::optional<Quantity> inside) {
    Loaded& loaded = load(step);
    if (!loaded.snapshot || loaded.inside != inside)
        loaded.snapshot = take_snapshot(loaded.moment.state, inside);
    loaded.inside = inside;
    return *loaded.snapshot;
}

}  // namespace choron
