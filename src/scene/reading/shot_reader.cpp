#include "scene/reading/shot_reader.h"

#include <fmt/core.h>

#include "scene/reading/body_reader.h"
#include "scene/reading/view_reader.h"

namespace choron {
namespace {

constexpr Range kSeconds{0.0, 1e6};
constexpr std::size_t kLongestCaption = 1000;

Caption read_caption(const Value& value, std::span<const BodySpec> bodies) {
    Caption caption;
    if (value.is_text()) {
        caption.text = value.text();
    } else {
        const Table table = value.table();
        table.allow_only({"text", "body", "start", "end"});
        caption.text = table.require("text").text();
        if (const auto body = table.find("body")) caption.body = read_name_of_body(*body, bodies);
        table.read("start", caption.start, kSeconds);
        table.read("end", caption.end, {caption.start, kSeconds.max});
    }
    if (caption.text.size() > kLongestCaption) throw value.error("is over 1,000 bytes long");
    return caption;
}

void read_timing(const Table& table, Shot& shot) {
    table.exclude("duration", "speed");
    table.read("from", shot.from, kSeconds);
    shot.to = shot.from;
    table.read("to", shot.to, {shot.from, kSeconds.max});
    table.read("ramp", shot.ramp, kSeconds);
    if (shot.ramp > shot.to - shot.from) {
        throw table.require("ramp").error(
            fmt::format("can be {:g} s at most: the ramps alone show that much of the simulation",
                        shot.to - shot.from));
    }
    if (const auto duration = table.find("duration")) {
        shot.duration = duration->real({Shot::kShortest, kSeconds.max});
    } else if (shot.to == shot.from) {
        throw Error(table.place(),
                    R"(this shot is a hold, since it has no later "to", and so needs a duration)");
    } else {
        double speed = 1.0;
        table.read("speed", speed, {1e-3, 1e3});
        shot.duration = Shot::at_speed(shot.from, shot.to, speed, shot.ramp).duration;
    }
    if (2.0 * shot.ramp > shot.duration * (1.0 + 1e-9))
        throw table.require("ramp").error(
            fmt::format("must be at most half of the shot's {:g} s", shot.duration));
}

}  // namespace

Film read_film(const Table& file, std::span<const BodySpec> bodies) {
    Film film;
    for (const Table& table : file.tables("shot")) {
        allow_view_and(table, {"from", "to", "duration", "speed", "ramp", "caption", "view",
                               "overlay", "keyframe"});
        if (film.shots.size() == Shot::kMost)
            throw Error(table.place(), "a film has at most 1,000 shots");
        Shot shot{.from = film.shots.empty() ? 0.0 : film.shots.back().to};
        read_timing(table, shot);
        shot.keyframes = read_shot_views(file, table);
        if (const auto mode = table.find("view"))
            shot.mode = static_cast<ViewMode>(mode->choice(kViewModeNames));
        shot.overlays = read_overlays(table);
        if (const auto caption = table.find("caption")) {
            for (const Value& own : caption->items())
                shot.captions.push_back(read_caption(own, bodies));
        }
        film.shots.push_back(std::move(shot));
    }
    return film;
}

}  // namespace choron
