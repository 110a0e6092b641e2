#include "recording/recording_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "recording/store_edits.h"
#include "recording/store_scene.h"

namespace choron {

static void store(Archive& archive, Clip& clip) {
    constexpr int kMostSteps = 1 << 16;
    archive.link(clip.chunk);
    archive(clip.first, clip.count, clip.time_step, clip.cuts, clip.checkpoints);
    if (archive.version() >= 6) archive(clip.starts);
    archive.require(clip.first >= 0 && clip.first < kMostSteps && clip.count > 0 &&
                    clip.count < kMostSteps && clip.time_step > 0.0 &&
                    std::isfinite(clip.time_step));
}

namespace {

constexpr FileFormat kRecordingFormat{"recording", kArchiveVersion};

template <class Value>
BlockPtr packed(const Value& value, Block::Kind kind) {
    BlockCache block_cache;
    Archive archive(block_cache);
    archive.write(value);
    return archive.pack(kind);
}

}  // namespace

bool is_recording_file(const std::filesystem::path& path) {
    return ending_of(path) == kRecordingEnding;
}

RecordingWriter::RecordingWriter(const std::filesystem::path& path)
    : file_(path, kRecordingFormat) {}

void RecordingWriter::write(const Clip& clip) {
    file_.write(packed(clip, Block::Kind::kClip));
}

void RecordingWriter::finish(const Keyframes& keyframes, const Edits& edits,
                             const std::optional<Film>& film) {
    if (film) file_.write(packed(*film, Block::Kind::kFilm));
    if (!edits.is_empty()) file_.write(packed(edits, Block::Kind::kEdits));
    if (!keyframes.empty()) file_.write(packed(keyframes, Block::Kind::kKeyframes));
    file_.finish();
}

OpenedRecording open_recording(const std::filesystem::path& path) {
    const BlockFile file = BlockFile::read(path, kRecordingFormat);
    Recording recording;
    recording.file = path.string();
    BlockCache block_cache(recording.file);
    int sound_steps = 0;
    for (std::size_t i = 0; i < file.blocks.size(); ++i) {
        Archive archive(block_cache, *file.blocks[i]);
        if (file.blocks[i]->kind == Block::Kind::kKeyframes) archive(recording.keyframes);
        if (file.blocks[i]->kind == Block::Kind::kEdits) archive(recording.edits);
        if (file.blocks[i]->kind == Block::Kind::kFilm) archive(recording.film.emplace());
        if (file.blocks[i]->kind != Block::Kind::kClip) continue;
        Clip clip;
        archive(clip);
        archive.require(recording.last_step() < std::numeric_limits<int>::max() - clip.count - 1);
        if (file.damage && i < file.damage->place) sound_steps += clip.count;
        recording.append(std::move(clip));
    }

    const std::string fault = file.damage
                                  ? fmt::format("the file is damaged at byte {}", file.damage->byte)
                                  : "the recording was cut short";
    if (recording.is_empty())
        throw Error({recording.file}, fault + ", and none of its steps is whole");
    std::string loss;
    if (file.damage && sound_steps <= recording.last_step()) {
        loss = fmt::format(
            "steps are missing before step {}, and those from there on have moved up", sound_steps);
        if (!std::exchange(recording.edits, {}).is_empty()) loss += "; its edits are left out";
    } else if (file.damage || !file.has_end) {
        loss = fmt::format("it ends at step {}", recording.last_step());
    }
    const std::string warning =
        loss.empty() ? "" : fmt::format("{}: warning: {}; {}", recording.file, fault, loss);
    return {std::move(recording), warning};
}

}  // namespace choron
