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

Gesture shown_part(Gesture gesture, const FilmOptions& options) {
    if (!options.shows_blades) gesture = {.cursors = std::move(gesture.cursors)};
    if (!options.shows_cursor) gesture.cursors.clear();
    return gesture;
}

Image picture_of(const Still& still, const Camera& camera, const FilmOptions& options,
                 Renderer& renderer) {
    const DrawParams params{.snapshot = still.snapshot,
                            .frame = still.view.frame(),
                            .camera = camera,
                            .display = still.display,
                            .gesture = shown_part(still.gesture, options),
                            .annotations = still.annotations};
    return read_pixels(renderer.draw(params, {options.width, options.height}),
                       still.display.backdrop == Backdrop::kTransparent);
}

class FilmExport final : public ExportJob {
public:
    FilmExport(std::unique_ptr<FrameSource> frames, Film film, double fps,
               const std::filesystem::path& output, const FilmOptions& options)
        : ExportJob(frame_count(film.duration() / (options.speed / fps), output)),
          frames_(std::move(frames)),
          film_(std::move(film)),
          interval_(options.speed / fps),
          encoder_(FilmEncoder::open(output, {options.width, options.height}, fps)),
          options_(options) {}

private:
    void make(int frame) override {
        const Still still = frames_->still(film_, frame * interval_);
        if (!fitted_camera_) fitted_camera_ = steady_camera_for(still.view, still.snapshot);
        encoder_->add(
            picture_of(still, still.view.camera.value_or(*fitted_camera_), options_, renderer_));
    }

    bool finish() override { return encoder_->finish(); }

    std::unique_ptr<FrameSource> frames_;
    Film film_;
    double interval_;
    std::unique_ptr<FilmEncoder> encoder_;
    FilmOptions options_;
    Renderer renderer_{Quality::kFine};
    std::optional<Camera> fitted_camera_;
};

}  // namespace

std::unique_ptr<ExportJob> export_film(std::unique_ptr<FrameSource> frames, const Film& film,
                                       const std::filesystem::path& output,
                                       const FilmOptions& options) {
    const double fps = options.fps.value_or(usual_fps(ending_of(output) == ".gif"));
    return std::make_unique<FilmExport>(std::move(frames), film, fps, output, options);
}

Image image_of(const Still& still, const FilmOptions& options) {
    Renderer renderer(Quality::kFine);
    return picture_of(still, camera_for(still.view, still.snapshot), options, renderer);
}

void export_picture(const Still& still, const std::filesystem::path& output,
                    const FilmOptions& options) {
    write_file(output, encode_png(image_of(still, options)));
}

}  // namespace choron
