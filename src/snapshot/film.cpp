#include "snapshot/film.h"

#include <algorithm>
#include <cmath>

namespace choron {
namespace {

/// A frame that falls this near to a cut belongs to the later shot.
constexpr double kCutTolerance = 1e-9;

double usable_ramp(const Shot& shot) {
    return std::min({shot.ramp, shot.duration / 2.0, shot.to - shot.from});
}

/// The integral of 1 - smoothstep from 0 to u, which is u - u^3 + u^4 / 2 up to u = 1.
double eased_way(double part) {
    const double u = std::clamp(part, 0.0, 1.0);
    return u - u * u * u * (1.0 - u / 2.0);
}

}  // namespace

Shot Shot::at_speed(double from, double to, double speed, double ramp) {
    return {from, to, std::max(kShortest, (to - from - ramp) / speed + ramp), ramp};
}

double Shot::speed() const {
    const double r = usable_ramp(*this);
    return duration > 0.0 ? (to - from - r) / (duration - r) : 0.0;
}

double Shot::simulated_at(double time) const {
    const double r = usable_ramp(*this);
    const double v = speed();
    const double eased =
        r > 0.0 ? r * (eased_way(time / r) + 0.5 - eased_way((duration - time) / r)) : 0.0;
    return from + v * time + (1.0 - v) * eased;
}

Display Shot::shown_as(Display display) const {
    display.mode = mode.value_or(display.mode);
    display.overlays.bits |= overlays.bits;
    return display;
}

std::optional<double> Film::first_showing(double simulated) const {
    const auto shot = std::ranges::find_if(
        shots, [&](const Shot& own) { return own.from <= simulated && simulated <= own.to; });
    if (shot == shots.end()) return std::nullopt;
    double time = 0.0;
    for (int halvings = 1; halvings <= 52; ++halvings) {
        const double later = time + std::ldexp(shot->duration, -halvings);
        if (shot->simulated_at(later) < simulated) time = later;
    }
    return start_of(shot - shots.begin()) + time;
}

double Film::start_of(std::size_t shot) const {
    double time = 0.0;
    for (std::size_t i = 0; i < shot; ++i) time += shots[i].duration;
    return time;
}

Film::Place Film::at(double time) const {
    std::size_t shot = 0;
    for (; shot + 1 < shots.size() && time >= shots[shot].duration - kCutTolerance; ++shot)
        time -= shots[shot].duration;
    return {shot, std::clamp(time, 0.0, shots[shot].duration)};
}

std::pair<double, double> Film::span() const {
    return {std::ranges::min_element(shots, {}, &Shot::from)->from,
            std::ranges::max_element(shots, {}, &Shot::to)->to};
}

Film Film::shifted(double seconds) const {
    Film film = *this;
    for (Shot& shot : film.shots) {
        shot.from += seconds;
        shot.to += seconds;
    }
    return film;
}

}  // namespace choron
