#include "app/exporter.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "base/timing.h"
#include "formats/triangle_files.h"
#include "output/exports.h"
#include "output/file_sequence.h"
#include "output/film_encoder.h"
#include "output/rehearsal.h"
#include "output/web_page.h"
#include "scene/save.h"

namespace choron {
namespace {

/// An export gets this much of each frame.
constexpr double kJobMs = 60.0;

bool is_sequence(ExportKind kind) {
    return kind == ExportKind::kPngSequence || kind == ExportKind::kSliceSequence;
}

/// The first of the kind's files that is there already, or an empty path. Of a sequence it tries
/// only number 0, so that a panel can ask in every frame.
std::filesystem::path in_the_way(ExportKind kind, const std::filesystem::path& file) {
    for (const std::filesystem::path& each :
         {is_sequence(kind) ? with_number(file, 0) : file,
          kind == ExportKind::kScene ? bodies_file_of(file) : std::filesystem::path()}) {
        if (std::error_code unreadable; std::filesystem::exists(each, unreadable)) return each;
    }
    return {};
}

}  // namespace

Exporter::Exporter(Sessions& sessions, const Viewer& viewer, Messages& messages)
    : sessions_(sessions), viewer_(viewer), messages_(messages) {
    sessions.save_replay = [this](const std::function<void()>& then) {
        make(ExportKind::kRecording, then);
    };
}

void Exporter::toggle_recording() {
    if (recorder().status().seconds_in_file) {
        recorder().stop();
        if (auto failure = recorder().take_failure()) {
            messages_.complain(std::move(*failure));
        } else {
            report(recording_file_);
        }
    } else if (sessions_.replay() != nullptr) {
        messages_.announce("Only the live world is recorded: choose Resume here or Live first");
    } else {
        once_allowed(ExportKind::kRecording, [this](const std::filesystem::path& file) {
            sessions_.live().exported();  // so that the file starts with the world as it is
            recorder().start(file);
            recording_file_ = file;
        });
    }
}

void Exporter::make(ExportKind kind, std::function<void()> then) {
    if (job_) return;
    then_ = std::move(then);
    once_allowed(kind, [this, kind](const std::filesystem::path& file) {
        try {
            start(kind, file);
        } catch (const NoFfmpeg&) {
            messages_.ask(
                {"MP4 and GIF films need ffmpeg, which is not installed. The frames "
                 "can be saved as numbered PNGs without it.",
                 {{"Save PNGs", [this] { make(ExportKind::kPngSequence); }}}});
        }
    });
}

void Exporter::rehearse() {
    if (job_) return;
    sessions_.live().set_paused(true);
    job_ = choron::rehearse(sessions_.live().scene(), [this](Recording recording) {
        sessions_.watch({std::move(recording)});
    });
    job_file_.clear();
    then_ = nullptr;
}

std::filesystem::path Exporter::file_for(ExportKind kind) const {
    const std::string suffix = suffix_of(kind);
    if (!name.empty()) {
        // A name may have been typed with its ending.
        const std::string ending = suffix.substr(suffix.rfind('.'));
        if (ending_of(name) != ending) return name + suffix;
        const bool is_whole = suffix.find('%') == std::string::npos || is_numbered(name);
        return is_whole ? name : name.substr(0, name.size() - ending.size()) + suffix;
    }
    const Replay* replay = sessions_.replay();
    const bool has_file = replay != nullptr && !replay->recording().file.empty();
    const std::filesystem::path source =
        has_file ? replay->recording().file : sessions_.live().document().origin();
    for (int number = 1;; ++number) {
        std::filesystem::path file = fmt::format("{}-{}{}", source.stem().string(), number, suffix);
        if (in_the_way(kind, file).empty()) return file;
    }
}

void Exporter::update() {
    if (!job_) return;
    std::unique_ptr<ExportJob> job = std::move(job_);
    messages_.attempt([&] {
        for (const Stopwatch stopwatch; stopwatch.ms() < kJobMs;) {
            if (job->advance()) continue;
            if (is_recording_file(job_file_) && sessions_.replay() != nullptr)
                sessions_.replay()->mark_saved();
            if (!job_file_.empty()) report(job_file_);
            if (const auto then = std::exchange(then_, nullptr)) then();
            return;
        }
        job_ = std::move(job);
    });
}

std::string Exporter::suffix_of(ExportKind kind) const {
    const std::string mesh(kTriangleFileEndings[slice_format]);
    const std::array<std::string, kExportNames.size()> suffixes{
        ".mp4",         ".gif", "-%04d.png",     ".html",       ".png",   mesh,
        "-%04d" + mesh, ".glb", "-vertices.csv", "-totals.csv", ".chrec", ".toml"};
    return suffixes[static_cast<std::size_t>(kind)];
}

void Exporter::once_allowed(ExportKind kind,
                            const std::function<void(const std::filesystem::path&)>& write) {
    const std::filesystem::path file = file_for(kind);
    const std::filesystem::path old =
        is_sequence(kind) ? first_existing(file) : in_the_way(kind, file);
    std::error_code unreadable;
    if (old.empty()) {
        messages_.attempt([&] { write(file); });
    } else if (recorder().status().seconds_in_file &&
               std::filesystem::equivalent(old, recording_file_, unreadable)) {
        messages_.complain(old.string() + " is being recorded. Stop that, or choose another name.");
    } else {
        messages_.ask({old.string() + " is there already.",
                       {{"Replace it", [write, file] { write(file); }}}});
    }
}

void Exporter::start(ExportKind kind, const std::filesystem::path& file) {
    const Session& session = sessions_.current();
    const Session::Status& status = session.status();
    const View view = viewer_.viewpoint.view();
    switch (kind) {
        case ExportKind::kScreenshot:
            export_picture({*status.snapshot, view, session.gesture(),
                            session.shown_as(viewer_.display), session.annotations()},
                           file, film);
            break;
        case ExportKind::kSlice:
            write_file(file, format_triangles(slice(*status.snapshot, view.frame()), file));
            break;
        case ExportKind::kScene:
            save_as_scene(file, *status.state, view, viewer_.display,
                          sessions_.live().scene().bookmarks);
            break;
        default:
            job_ = job_for(kind, file);
            job_file_ = file;
            return;
    }
    report(file);
}

std::unique_ptr<ExportJob> Exporter::job_for(ExportKind kind, const std::filesystem::path& file) {
    const Recording recording = sessions_.current().exported();
    std::unique_ptr<FrameSource> source = FrameSource::of(recording);
    Film shots = source->authored_film();
    const bool is_free =
        sessions_.replay() != nullptr && !viewer_.is_following() && shots.shots.empty();
    if (shots.shots.empty()) shots = Film::plain(0.0, recording.duration());
    source->adjust_view = [is_free, seen = viewer_.viewpoint.view()](View& view) {
        if (is_free) view = seen;
        if (!view.camera) view.camera = seen.camera;
    };
    source->adjust_display = [shown = viewer_.display](Display& display) { display = shown; };
    const StepRange steps{0, recording.last_step(), every};
    FilmOptions options = film;
    options.speed = sessions_.current().speed();

    switch (kind) {
        case ExportKind::kSliceSequence: return export_slices(std::move(source), steps, file);
        case ExportKind::kVertices: return export_vertices(std::move(source), steps, file);
        case ExportKind::kTotals: return export_totals(std::move(source), steps, file);
        case ExportKind::kRecording: return export_recording(recording, file);
        case ExportKind::kWebPage:
            return export_page(std::move(source), shots, options.speed, file);
        case ExportKind::kGltf: return export_gltf(std::move(source), shots, kGltfFilmRate, file);
        default: return export_film(std::move(source), shots, file, options);
    }
}

void Exporter::report(const std::filesystem::path& file) {
    messages_.announce("Saved " + std::filesystem::absolute(file).string());
}

}  // namespace choron
