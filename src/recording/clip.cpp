#include "recording/clip.h"

#include <algorithm>
#include <utility>

#include "recording/store_scene.h"

namespace choron {
namespace {

/// A clip ends at whichever of these comes first. They bound what a crash loses and a seek unpacks.
constexpr double kClipSeconds = 0.5;
constexpr int kClipSteps = 120;
constexpr std::size_t kClipMotionBytes = 4 << 20;

constexpr int kStepsBetweenCheckpoints = 60;

/// What a blade remembers of a vertex changes at every step, but matters only near its edge: the
/// next move works out the rest again.
void keep_near_edge(Incision& incision, double cell_size) {
    for (Incision::Trace& trace : incision.traces) {
        if (trace.ahead > 0.0 && !trace.is_settled) trace = {.since_start = trace.since_start};
        trace.ahead = std::max(trace.ahead, -4.0 * cell_size);
    }
}

/// The solver's cache goes too, but for who sleeps.
void strip_motion(State& state) {
    for (Joint& joint : state.joints) joint.multipliers.clear();
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            piece.x = piece.v = Points();
            piece.pose.reset();
            piece.cache = {.is_asleep = piece.cache.is_asleep};
            for (auto& [stroke, incision] : piece.incisions)
                keep_near_edge(incision, piece.solid->cell_size);
        }
    }
}

void restore_motion(State& state, const std::vector<MotionCoder::PieceMotion>& motions,
                    int version) {
    auto motion = motions.begin();
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            if (motion == motions.end()) return;
            const Points& x = motion->x;
            const Points v = (motion++)->moves / state.settings.time_step;
            if (body.kind == Kind::kSoft) {
                piece.x = x;
                piece.v = v;
                continue;
            }
            const Points rest =
                version >= 6 ? markers_of(*piece.solid) : piece.solid->mesh.vertices;
            if (x.cols() == rest.cols()) piece.pose = RigidPose::fit(rest, x, v);
        }
    }
}

}  // namespace

bool ClipWriter::is_full_for(const RecordedStep& step) const {
    return step.state.settings.time_step != clip_.time_step || clip_.count >= kClipSteps ||
           (clip_.count + 0.99) * clip_.time_step > kClipSeconds ||
           motion_.size() > kClipMotionBytes;
}

void ClipWriter::add(RecordedStep step, bool exactly) {
    const int index = clip_.count++;
    clip_.time_step = step.state.settings.time_step;
    if (note_topology(step.state)) clip_.cuts.push_back(index);
    if (step.state.step == 0) clip_.starts.push_back(index);
    coder_.encode(step.state, motion_);

    steps_to_checkpoint_ = std::max(0, steps_to_checkpoint_ - 1);
    if (step.is_checkpoint && (exactly || steps_to_checkpoint_ == 0)) {
        clip_.checkpoints.push_back(index);
        steps_to_checkpoint_ = kStepsBetweenCheckpoints;
    } else if (!exactly) {
        strip_motion(step.state);
    }
    archive_(step);
    steps_.push_back(archive_.take());
}

std::optional<Clip> ClipWriter::finish() {
    if (clip_.count == 0) return std::nullopt;
    archive_(steps_, motion_);
    clip_.chunk = archive_.pack();
    steps_.clear();
    motion_.clear();
    coder_ = {};
    block_cache_.tidy();
    return std::exchange(clip_, {});
}

bool ClipWriter::note_topology(const State& state) {
    std::vector<Revision> revisions;
    for (const Body& body : state.bodies) {
        for (const Piece& piece : body.pieces) revisions.push_back(piece.solid->skin->revision);
    }
    const std::vector<Revision> old = std::exchange(revisions_, std::move(revisions));
    return state.step > 0 && !old.empty() && old != revisions_;
}

RecordedStep ClipReader::read(const Clip& clip, int index) {
    if (clip.chunk != chunk_ || !archive_) {
        chunk_ = nullptr;
        block_cache_.tidy();
        std::string motion;
        archive_.emplace(block_cache_, *clip.chunk)(steps_, motion);
        motions_.resize(steps_.size());
        MotionCoder coder;
        std::string_view bytes = motion;
        for (auto& pieces : motions_) pieces = coder.decode(bytes);
        chunk_ = clip.chunk;
    }
    Archive& archive = *archive_;
    const int place = clip.first + index;
    archive.require(place < std::ssize(steps_));
    archive.open(steps_[place]);

    RecordedStep step{.is_checkpoint = std::ranges::count(clip.checkpoints, place) > 0};
    archive(step);
    if (!has_motion(step.state.bodies))
        restore_motion(step.state, motions_[place], archive.version());
    archive.require(has_motion(step.state.bodies));
    return step;
}

}  // namespace choron
