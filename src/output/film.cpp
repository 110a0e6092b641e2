#include "output/film.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/files.h"
#include "output/film_encoder.h"
#include "render/renderer.h"

namespace choron {
namespace {

constexpr double kMostFrames = 1e6;

Gesture shown_part(Gesture gesture, const FilmOptions& options) {
    if (!options.shows_blades) gesture = {.cursors = std::move(gesture.cursors)};
    if (!options.shows_cursor) gesture.cursors.clear();
    return gesture;
}

/// When each frame is taken.
struct Exposures {
    double first;
    double interval;
    int count;
};

class FilmExport final : public Job {
public:
    FilmExport(std::unique_ptr<Footage> footage, Exposures times,
               std::unique_ptr<FilmEncoder> encoder, const FilmOptions& options)
        : Job(times.count),
          footage_(std::move(footage)),
          times_(times),
          encoder_(std::move(encoder)),
          options_(options) {}

private:
    void make(int frame) override {
        const Shot shot = footage_->shot(times_.first + frame * times_.interval);
        if (!fitted_camera_) fitted_camera_ = steady_camera_for(shot.view, shot.snapshot);
        const Subject subject{shot.snapshot,
                              shot.view.frame(),
                              shot.view.camera.value_or(*fitted_camera_),
                              shot.display,
                              shown_part(shot.gesture, options_),
                              {},
                              nullptr,
                              shot.tracers};
        encoder_->add(read_pixels(renderer_.draw(subject, {options_.width, options_.height})));
    }

    bool finish() override { return encoder_->finish(); }

    std::unique_ptr<Footage> footage_;
    Exposures times_;
    std::unique_ptr<FilmEncoder> encoder_;
    FilmOptions options_;
    Renderer renderer_{Quality::kFine};
    std::optional<Camera> fitted_camera_;
};

}  // namespace

std::unique_ptr<Job> export_film(std::unique_ptr<Footage> footage, StepRange steps,
                                 const std::filesystem::path& output, const FilmOptions& options) {
    const double fps = options.fps.value_or(usual_fps(ending_of(output) == ".gif"));
    const double first = footage->time_of(steps.from);
    const double interval = options.speed / fps;
    const double frames =
        std::max(1.0, std::round((footage->time_of(steps.to) - first) / interval));
    if (frames > kMostFrames) {
        throw Error(
            {output.string()},
            fmt::format("the film would have {:.0f} frames; the limit is a million", frames));
    }
    return std::make_unique<FilmExport>(
        std::move(footage), Exposures{first, interval, static_cast<int>(frames)},
        FilmEncoder::open(output, {options.width, options.height}, fps), options);
}

void export_picture(Shot shot, const std::filesystem::path& output, const FilmOptions& options) {
    const Subject subject{.snapshot = shot.snapshot,
                          .frame = shot.view.frame(),
                          .camera = camera_for(shot.view, shot.snapshot),
                          .display = shot.display,
                          .gesture = shown_part(std::move(shot.gesture), options),
                          .tracers = std::move(shot.tracers)};
    Renderer renderer(Quality::kFine);
    write_file(output,
               encode_png(read_pixels(renderer.draw(subject, {options.width, options.height}))));
}

}  // namespace choron
