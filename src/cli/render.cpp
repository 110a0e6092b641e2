#include "base/input_guard.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "output/file_sequence.h"
#include "output/film.h"
#include "render/context.h"

namespace choron::cli {
namespace {

/// An option that belongs to one view also chooses that view, unless another is named.
void adjust_display(Display& display, const DisplayArguments& options) {
    if (options.projection) display.sight = Sight::kProjection;
    if (options.slices || options.spacing) display.sight = Sight::kStrip;
    if (options.colour_by || options.opening) display.sight = Sight::kCutaway;
    display = {.sight = options.sight.value_or(display.sight),
               .projection = options.projection.value_or(display.projection),
               .slices = options.slices.value_or(display.slices),
               .spacing = options.spacing ? options.spacing : display.spacing,
               .colour_by = options.colour_by.value_or(display.colour_by),
               .opening = options.opening.value_or(display.opening),
               .stereo = options.stereo.value_or(display.stereo),
               .contacts = options.contacts.value_or(display.contacts),
               .overlays = options.overlays.value_or(display.overlays)};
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
    auto [footage, steps] = Source(arguments, view, is_film ? kUsualSteps : 0);
    footage->adjust_display = [&](Display& own) { adjust_display(own, options.display); };
    require_writable(options.output);
    const OffscreenContext context;

    catch_interruptions();
    if (is_film) {
        finish(*export_film(std::move(footage), steps, options.output, film), "frames");
    } else {
        export_picture(footage->shot(footage->time_of(steps.to)), options.output, film);
    }
}

}  // namespace choron::cli
