#include "recording/frame_source.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "scene/scripted_gesture.h"

namespace choron {
namespace {

/// A time that is this near to a step's, as a part of a step, is taken to be the step's.
constexpr double kSameTime = 1e-4;

class RecordedFrames final : public FrameSource {
public:
    explicit RecordedFrames(Recording recording)
        : recording_(std::move(recording)), reader_(recording_.file) {
        keyframes = recording_.keyframes;
        set_edits(recording_.edits);
    }

    int last_step() const override { return recording_.last_step(); }
    double time_of(int step) const override { return recording_.time_of(step); }

    Film authored_film() override {
        if (recording_.film) return *recording_.film;
        std::vector<int> starts = recording_.start_steps();
        for (int end = last_step(); !starts.empty(); starts.pop_back()) {
            const double length =
                time_of(std::exchange(end, starts.back())) - time_of(starts.back());
            if (length == 0.0) continue;
            const Film film = recorded(starts.back()).scene->film;
            if (!film.shots.empty() && film.span().second <= length + 1e-6)
                return film.shifted(time_of(starts.back()));
        }
        return {};
    }

private:
    RecordedStep fetch(int step) override {
        const auto [clip, index] = recording_.locate(step);
        return reader_.read(clip, index);
    }

    Recording recording_;
    ClipReader reader_;
};

class SimulatedFrames final : public FrameSource {
public:
    SimulatedFrames(const Scene& scene, int steps, std::function<void(int)> before_step)
        : simulation_(scene),
          steps_(steps),
          before_step_(std::move(before_step)),
          checkpoints_{{0, scene.start}} {}

    int last_step() const override { return steps_; }
    double time_of(int step) const override {
        return step * simulation_.world.state.settings.time_step;
    }

    Film authored_film() override { return simulation_.scene()->film; }

private:
    RecordedStep fetch(int step) override {
        if (step < taken_) {
            const auto checkpoint = std::prev(checkpoints_.upper_bound(step));
            simulation_ = Simulation(*simulation_.scene(), checkpoint->second);
            taken_ = checkpoint->first;
        }
        for (; taken_ < step; ++taken_) {
            if (before_step_) before_step_(taken_);
            if (is_worth_keeping()) checkpoints_.emplace(taken_, simulation_.world.state);
            simulation_.step();
        }
        return RecordedStep::of(simulation_);
    }

    /// Only shots go back. A run from a checkpoint gives the same bits.
    bool is_worth_keeping() const {
        constexpr int kMostCheckpoints = 20;
        return !simulation_.scene()->film.shots.empty() &&
               taken_ > checkpoints_.rbegin()->first + steps_ / kMostCheckpoints &&
               simulation_.world.can_be_resumed();
    }

    Display display_at(int /*step*/) override { return simulation_.scene()->display; }

    Simulation simulation_;
    int steps_;
    int taken_ = 0;
    std::function<void(int)> before_step_;
    std::map<int, State> checkpoints_;
};

}  // namespace

std::unique_ptr<FrameSource> FrameSource::of(Recording recording) {
    return std::make_unique<RecordedFrames>(std::move(recording));
}

std::unique_ptr<FrameSource> FrameSource::of(const Scene& scene, int steps,
                                             std::function<void(int)> before_step) {
    return std::make_unique<SimulatedFrames>(scene, steps, std::move(before_step));
}

void FrameSource::set_edits(Edits edits) {
    player_ = EditPlayer(std::move(edits));
    outdated_ = std::exchange(loaded_, {});
    trailed_step_ = std::numeric_limits<int>::max();
}

Original original_of(Recording recording) {
    recording.edits = {};
    const std::shared_ptr<FrameSource> source = FrameSource::of(std::move(recording));
    return {source->last_step(), [source](int step) { return source->time_of(step); },
            [source](int step) { return source->recorded(step).state; }};
}

int FrameSource::step_at(double time) const {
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

Still FrameSource::still(const Film& film, double time) {
    const auto [index, own_time] = film.at(time);
    const Shot& shot = film.shots[index];
    const double simulated = std::clamp(shot.simulated_at(own_time), 0.0, time_of(last_step()));
    Still result = still(simulated, shot);
    result.view = view_in(shot, own_time).value_or(result.view);
    Annotations& notes = result.annotations;
    for (const Caption& caption : shot.captions) {
        if (!caption.shows_at(own_time)) continue;
        if (caption.body.empty())
            notes.caption += (notes.caption.empty() ? "" : "\n") + caption.text;
        for (const Body& body : recorded(step_at(simulated)).state.bodies) {
            if (caption.body.empty() || body.name != caption.body) continue;
            std::erase_if(notes.labels, [&](const auto& label) { return label.first == body.id; });
            notes.labels.emplace_back(body.id, caption.text);
        }
    }
    return result;
}

std::optional<View> FrameSource::view_in(const Shot& shot, double time) const {
    if (shot.keyframes.empty()) return std::nullopt;
    View view = view_at(shot.keyframes, time);
    if (adjust_view) adjust_view(view);
    return view;
}

Still FrameSource::still(double time, const Shot& shot) {
    const int step = step_at(time);
    const double late = time - time_of(step);
    Display display = display_at(step);
    if (adjust_display) adjust_display(display);
    display = shot.shown_as(display);
    if (display.overlays.has(Overlay::kTrails)) follow_trails(step);
    const RecordedStep& now = recorded(step);
    const std::optional<Quantity> inside = display.inner_quantity();
    Still result{snapshot(step, inside),
                 now.view.value_or(now.scene->view_at(now.state.time + late)), now.gesture, display,
                 trails_.annotations(now.state, display.overlays)};
    result.gesture.add(scripted_gesture(*now.scene, now.state));

    const double fraction = step < last_step() ? late / (time_of(step + 1) - time_of(step)) : 0.0;
    if (fraction > kSameTime) {
        result.snapshot = between(std::move(result.snapshot), snapshot(step + 1, inside), fraction);
        if (const std::optional<View>& next = recorded(step + 1).view)
            result.view = between(result.view, *next, fraction);
    }
    if (!keyframes.empty()) result.view = view_at(keyframes, time);
    if (adjust_view) adjust_view(result.view);
    return result;
}

void FrameSource::follow_trails(int step) {
    const int oldest = step_at(time_of(step) - Trails::kSeconds);
    if (trailed_step_ > step || trailed_step_ < oldest) {
        trails_ = {};
        trailed_step_ = oldest - 1;
    }
    while (trailed_step_ < step) trails_.follow(recorded(++trailed_step_).state);
}

FrameSource::Loaded& FrameSource::load(int step) {
    // The old ones go afterwards, so that topology which they share is not unpacked again.
    if (!loaded_.contains(step)) {
        RecordedStep record = fetch(step);
        if (player_.apply(step, record.state)) record.is_checkpoint = false;
        loaded_.emplace(step, Loaded{std::move(record)});
    }
    std::erase_if(loaded_, [&](const auto& entry) { return std::abs(entry.first - step) > 1; });
    return loaded_.at(step);
}

const Snapshot& FrameSource::snapshot(int step, std::optional<Quantity> inside) {
    Loaded& loaded = load(step);
    if (!loaded.snapshot || loaded.inside != inside)
        loaded.snapshot = take_snapshot(loaded.record.state, inside);
    loaded.inside = inside;
    return *loaded.snapshot;
}

}  // namespace choron
