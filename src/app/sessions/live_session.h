#pragma once

#include <map>
#include <memory>

#include "app/sessions/live_recorder.h"
#include "app/sessions/session.h"
#include "document/document.h"

namespace choron {

/// A document, and the world that runs from its set-up.
///
/// Until the first step, the world is the set-up, and each edit builds it afresh. After that an
/// edit goes to both: Restart will find it in the document, and the world takes it in as it runs.
class LiveSession final : public Session {
public:
    /// A transaction that is ready to be committed.
    struct Outcome {
        std::shared_ptr<const SetUp> set_up;
        BodyIds restated;
        std::shared_ptr<const State> world;  ///< that it was made in, if it looked at that
        bool keeps_motion = false;           ///< rearranged bodies go on as they were moving
        bool restarts = false;
    };

    explicit LiveSession(Document document);

    const Document& document() const { return document_; }
    const Scene& scene() const { return document_.scene(); }

    /// In place of the present one, whose last seconds go too.
    void open(Document document);

    /// How many have been opened, which tells one from the next.
    int opened() const { return opened_; }

    void save_as(const std::filesystem::path& file) { document_.save_as(file); }

    /// If it `merges`, it is undone together with the last.
    void commit(const Outcome& outcome, bool merges);

    /// Acts on the running world alone.
    void send(Command command);

    bool is_at_set_up() const { return is_at_set_up_; }

    /// Whether the person has cut or carved the world since it started.
    bool has_been_cut() const { return has_sent_cuts_ && !status_.state->history.empty(); }
    bool has_cuts_at_set_up() const { return has_sent_cuts_ && is_at_set_up_; }

    /// Once all that has been sent is carried out.
    std::shared_ptr<const State> settled_state();

    /// Pauses, and returns once the step that is under way has ended.
    void halt();

    /// Goes on from an earlier step of this document's world, with the edits made since. `past`
    /// is what led up to it.
    void resume(const RecordedStep& recorded, const Recording& past);

    /// While it is paused, a file that is being recorded gets the same step again for as long as
    /// the view moves. Call it once a frame.
    void record_pause(double seconds, const View& view);

    void measure_energies(bool is_wanted) { wants_energies_ = is_wanted; }
    LiveRecorder& recorder() { return recorder_; }
    const LiveRecorder& recorder() const { return recorder_; }

    /// Throws what has gone wrong on the other threads.
    void update(double seconds, const Display& display) override;

    const Status& status() const override { return status_; }
    const Annotations& annotations() const override { return annotations_; }
    Gesture gesture() const override;
    std::optional<View> authored_view() const override;
    bool is_paused() const override { return simulation_.is_paused(); }
    void set_paused(bool paused) override;
    void step_forward() override;
    void restart() override;
    double speed() const override { return simulation_.speed(); }
    void set_speed(double speed) override { simulation_.set_speed(speed); }

    /// Of the document's edits and the world's cuts, in the order in which they were made.
    bool can_undo() const override;
    bool can_redo() const override;
    void undo() override;
    void redo() override;

    /// The last seconds, up to the newest step.
    Recording exported() override;

private:
    /// Where an edit of this run stands among the world's own checkpoints.
    struct Mark {
        std::shared_ptr<const State> world;  ///< as it was on the edit's other side
        std::shared_ptr<const std::vector<Body>> last_cut;
        std::shared_ptr<const std::vector<Body>> next_cut;
    };

    void begin_run();
    void step_history(void (Document::*step)(), Mark& mark);

    Document document_;
    int opened_ = 1;
    LiveRecorder recorder_;
    LiveSimulation simulation_;
    Status status_;
    Trails trails_;
    Annotations annotations_;
    std::map<std::size_t, Mark> marks_;  ///< by the document's depth after the edit
    View last_view_;
    double seconds_still_ = 0.0;  ///< since that changed
    double seconds_unrecorded_ = 0.0;
    bool is_at_set_up_ = false;
    bool has_sent_cuts_ = false;
    bool wants_energies_ = false;
};

}  // namespace choron
