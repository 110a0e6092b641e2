#include "python/pictures.h"

#ifdef CHORON_HAS_GRAPHICS
#include <mutex>

#include "api/inner.h"
#include "base/files.h"
#include "base/input_guard.h"
#include "gl/context.h"
#include "output/film.h"
#include "output/web_page.h"
#include "recording/recording_file.h"
#include "scene/reading/view_reader.h"

namespace choron::api {
namespace {

/// OpenGL's functions are looked up for the whole process.
std::mutex drawing;

FilmOptions film_of_size(int width, int height) {
    for (const int side : {width, height})
        require_within("a picture's side", side, {1, kLargestPicture});
    return {width, height};
}

}  // namespace

std::vector<std::array<std::uint8_t, 3>> picture_of(const World& world, int width, int height,
                                                    std::string_view keys) {
    return guarded([&] {
        const FilmOptions options = film_of_size(width, height);
        World::Inner& inner = World::Inner::of(world);
        const Scene& scene = *inner.simulation.scene();
        const Table table = Table::parse(keys, "render.toml");
        Scene given;
        read_views(table, given);
        const Display display = table.find("display") ? given.display : scene.display;
        View view = table.find("view") ? given.view : inner.view();
        if (!view.camera) view.camera = inner.view().camera;
        if (!view.camera)
            view.camera = steady_camera_for(
                view, take_snapshot(scene.start.bodies.empty() ? inner.state() : scene.start));

        const std::scoped_lock lock(drawing);
        const OffscreenContext context;
        return image_of({take_snapshot(inner.state(), display.inner_quantity()),
                         view,
                         {},
                         display,
                         Trails().annotations(inner.state(), display.overlays)},
                        options)
            .pixels;
    });
}

std::string render_recording(const std::string& recording, const std::string& output, int width,
                             int height) {
    return guarded([&] {
        const FilmOptions options = film_of_size(width, height);
        const InputGuard inputs;
        const OpenedRecording opened = open_recording(recording);
        std::unique_ptr<FrameSource> frames = FrameSource::of(opened.recording);
        require_writable(output);
        Film film = frames->authored_film();
        if (film.shots.empty()) film = Film::plain(0.0, frames->time_of(frames->last_step()));

        const std::scoped_lock lock(drawing);
        std::optional<OffscreenContext> context;
        const bool is_page = ending_of(output) == ".html";
        if (!is_page) context.emplace();
        const std::unique_ptr<ExportJob> job =
            is_page ? export_page(std::move(frames), film, 1.0, output)
                    : export_film(std::move(frames), film, output, options);
        while (job->advance()) {
        }
        return opened.warning;
    });
}

}  // namespace choron::api
#else
namespace choron::api {

std::vector<std::array<std::uint8_t, 3>> picture_of(const World& /*world*/, int /*width*/,
                                                    int /*height*/, std::string_view /*keys*/) {
    throw Error("this build has no graphics");
}

std::string render_recording(const std::string& /*recording*/, const std::string& /*output*/,
                             int /*width*/, int /*height*/) {
    throw Error("this build has no graphics");
}

}  // namespace choron::api
#endif
