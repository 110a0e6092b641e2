#include "app/sandbox.h"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "base/error.h"
#include "scene/load.h"

namespace choron {

Sandbox::Sandbox(Scene scene)
    : simulation(scene),
      viewpoint(scene.view, scene.start.snapshot()),
      scene_(std::move(scene)),
      floor_height_(scene_.start.settings.floor.value_or(0.0)),
      status_(simulation.status()) {}

void Sandbox::update(double seconds) {
    if (is_loading() && loading_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        finish_loading();
    }
    const int recoveries = status_.state->recoveries;
    status_ = simulation.status();
    if (status_.state->recoveries > recoveries) {
        problem = fmt::format("Step {} diverged, and was rolled back.", status_.state->step - 1);
    }
    if (auto failure = simulation.take_failure()) problem = std::move(*failure);
    viewpoint.advance(seconds);
}

void Sandbox::edit(const Command& command) {
    execute(command, scene_.start);
    simulation.send(command);
}

void Sandbox::add_body(std::string_view name, std::string_view shape) {
    const std::string text = fmt::format("[[body]]\nshape = {}\nmaterial.young = 2e5", shape);
    Body body = parse_scene(text, std::string(name)).start.bodies.front();
    selected = scene_.start.next_body_id;
    body.name = name;
    body.look = default_look(selected);

    // Bodies pass through each other, so new ones come down in front, each at another spot.
    const Vec3 right = Lens(viewpoint.camera(), 1.0).right();
    const Vec3 nearer(-right.z(), 0.0, right.x());
    const Vec3 aside = 1.2 * nearer + 1.3 * std::sin(2.0 * (selected - 2)) * right;
    Vec4 place = viewpoint.frame() * in_slice(viewpoint.camera().target + aside);
    if (const auto floor = scene_.start.settings.floor) {
        place.y() = *floor + 0.5 - body.rest_box.min.y();
    }
    for (Piece& piece : body.pieces) piece.x.colwise() += place;
    edit(AddBody{std::move(body)});
}

void Sandbox::reset() {
    simulation.restart(scene_);
}

void Sandbox::reset_view() {
    viewpoint = Viewpoint(scene_.view, scene_.start.snapshot());
}

void Sandbox::load(const std::string& source) {
    if (is_loading()) return;
    loading_ = std::async(std::launch::async, [source] { return load_scene(source); });
}

void Sandbox::finish_loading() {
    try {
        scene_ = loading_.get();
    } catch (const std::exception& exception) {
        problem = describe(exception);
        return;
    }
    problem.clear();
    selected = 0;
    floor_height_ = scene_.start.settings.floor.value_or(0.0);
    reset();
    reset_view();
}

}  // namespace choron
