#include "base/input_guard.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "gl/context.h"
#include "output/file_sequence.h"
#include "output/film.h"
#include "output/web_page.h"

namespace choron::cli {
namespace {

/// An option that belongs to one view also chooses that view, unless another is named.
void adjust_display(Display& display, const DisplayArguments& options) {
    if (options.projection) display.mode = ViewMode::kProjection;
    if (options.slices || options.spacing) display.mode = ViewMode::kStrip;
    if (options.colour_by || options.opening) display.mode = ViewMode::kCutaway;
    display = {.mode = options.mode.value_or(display.mode),
               .projection = options.projection.value_or(display.projection),
               .slices = options.slices.value_or(display.slices),
               .spacing = options.spacing ? options.spacing : display.spacing,
               .colour_by = options.colour_by.value_or(display.colour_by),
               .opening = options.opening.value_or(display.opening),
               .stereo = options.stereo.value_or(display.stereo),
               .contacts = options.contacts.value_or(display.contacts),
               .overlays = options.overlays.value_or(display.overlays),
               .backdrop = options.backdrop.value_or(display.backdrop)};
}

}  // namespace

void render(const SceneArguments& arguments, const ViewArguments& view,
            const RenderArguments& options) {
    const InputGuard inputs;
    const bool is_film = ending_of(options.output) != ".png" || is_numbered(options.output);
    const FilmOptions film{.width = options.size[0],
                           .height = options.size[1],
                           .fps = options.fps,
                           .speed = options.speed,
                           .shows_blades = options.shows_blades.value_or(is_film),
                           .shows_cursor = options.shows_cursor.value_or(is_film)};
    ViewArguments wanted = view;
    wanted.follows_shots = view.follows_shots && (is_film || options.time);
    Source source(arguments, wanted, is_film || options.time ? kUsualSteps : 0);
    FrameSource& frames = *source.frames;
    frames.adjust_display = [&](Display& own) { adjust_display(own, options.display); };
    require_writable(options.output);
    catch_interruptions();
    if (ending_of(options.output) == ".html")
        return finish(
            *export_page(std::move(source.frames), source.film, options.speed, options.output),
            "steps");

    const OffscreenContext context;
    if (is_film)
        return finish(*export_film(std::move(source.frames), source.film, options.output, film),
                      "frames");
    if (options.time > source.film.duration())
        throw Error({arguments.scene}, fmt::format("--time is after the film's end, at {:g} s",
                                                   source.film.duration()));
    export_picture(options.time ? frames.still(source.film, *options.time)
                                : frames.still(frames.time_of(source.steps.to)),
                   options.output, film);
}

}  // namespace choron::cli
