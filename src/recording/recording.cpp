#include "recording/recording.h"

#include <algorithm>
#include <set>

namespace choron {
namespace {

/// Of the block and all that it needs, but for those that have been seen.
std::size_t bytes_of(const Block& block, std::set<const Block*>& seen) {
    if (!seen.insert(&block).second) return 0;
    std::size_t bytes = block.size;
    for (const BlockPtr& need : block.needs) bytes += bytes_of(*need, seen);
    return bytes;
}

}  // namespace

int Recording::last_step() const {
    return is_empty() ? -1 : clips_.back().step + clips_.back().clip.count - 1;
}

double Recording::time_of(int step) const {
    const Entry& entry = entry_of(step);
    return entry.time + (step - entry.step) * entry.clip.time_step;
}

std::pair<const Clip&, int> Recording::locate(int step) const {
    const Entry& entry = entry_of(step);
    return {entry.clip, step - entry.step};
}

std::vector<Clip> Recording::clips() const {
    std::vector<Clip> clips(clips_.size());
    std::ranges::transform(clips_, clips.begin(), &Entry::clip);
    return clips;
}

void Recording::append(Clip clip) {
    const double time = is_empty() ? 0.0 : duration() + clip.time_step;
    clips_.push_back({std::move(clip), last_step() + 1, time});
}

Recording Recording::trimmed(int from, int to) const {
    Recording part;
    part.file = file;
    for (const Entry& entry : clips_) {
        Clip clip = entry.clip;
        const int skipped = std::max(0, from - entry.step);
        clip.first += skipped;
        clip.count = std::min(clip.count, to + 1 - entry.step) - skipped;
        if (clip.count > 0) part.append(std::move(clip));
    }
    part.edits = edits.trimmed(from, to);
    part.keyframes = keyframes;
    for (Keyframe& key : part.keyframes) key.time -= time_of(from);
    if (film && !part.is_empty()) part.film = film->shifted(-time_of(from));
    return part;
}

void Recording::keep_last(double seconds, std::size_t bytes) {
    std::set<const Block*> seen;
    std::size_t used = 0;
    for (std::size_t i = clips_.size(); i-- > 1;) {
        used += bytes_of(*clips_[i].clip.chunk, seen);
        if (used < bytes && duration() - clips_[i].time < seconds) continue;
        *this = trimmed(clips_[i].step, last_step());
        return;
    }
}

const Recording::Entry& Recording::entry_of(int step) const {
    return *(std::ranges::upper_bound(clips_, step, {}, &Entry::step) - 1);
}

std::vector<int> Recording::steps_in(std::vector<int> Clip::* list) const {
    std::vector<int> steps;
    for (const auto& [clip, step, time] : clips_) {
        for (const int place : clip.*list) {
            if (place >= clip.first && place < clip.first + clip.count)
                steps.push_back(step + place - clip.first);
        }
    }
    return steps;
}

}  // namespace choron
