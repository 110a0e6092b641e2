#include "app/lesson_progress.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <utility>

#include "app/depth_range.h"
#include "scene/load.h"

namespace choron {
namespace {

bool has_view_of(const Goal& goal, const View& home, const Camera& first_camera,
                 const Viewer& viewer) {
    const View view = viewer.viewpoint.view();
    const double slid = viewer.viewpoint.level() - home.normal().dot(home.pivot) - home.offset;
    const auto arm = [](const Camera& camera) {
        return (camera.eye - camera.target).normalized().eval();
    };
    const double facing = arm(viewer.viewpoint.camera()).dot(arm(first_camera));
    return (!goal.orbited || facing <= std::cos(*goal.orbited)) &&
           (!goal.slid || std::abs(slid) >= *goal.slid) &&
           (!goal.turned || view.normal().dot(home.normal()) <= std::cos(*goal.turned)) &&
           (!goal.view || viewer.display.mode == *goal.view);
}

bool has_bodies_of(const Goal& goal, const Session& session, const Viewpoint& viewpoint) {
    const State& state = session.state();
    const auto focus = [&](const std::string& name) {
        const auto body = std::ranges::find(state.bodies, name, &Body::name);
        return body == state.bodies.end() ? std::nullopt
                                          : focus_on(body->id, session.snapshot(), viewpoint);
    };
    const auto is_seen = [&](const std::string& name) {
        const auto own = focus(name);
        return own && own->meets_slice;
    };
    if (goal.reached) {
        const auto own = focus(goal.reached->body);
        if (!own || goal.reached->box.distance(own->centre) > 0.0) return false;
    }
    std::ptrdiff_t pieces = 0;
    for (const Body& body : state.bodies) pieces += std::ssize(body.pieces);
    return (goal.lost.empty() || !is_seen(goal.lost)) &&
           (goal.found.empty() || is_seen(goal.found)) && pieces >= goal.pieces &&
           std::ssize(state.bodies) >= goal.bodies && std::ssize(state.joints) >= goal.joints &&
           state.time >= goal.time;
}

}  // namespace

const Lesson::Task* LessonProgress::update(const Scene& scene, const Session& session,
                                           const Viewer& viewer) {
    if (!scene.lesson) return nullptr;
    const Lesson::Task* now = task(*scene.lesson);
    if (now == nullptr) return nullptr;
    if (!first_camera_) {
        first_camera_ = viewer.viewpoint.camera();
        return now;
    }
    if (!has_view_of(now->until, scene.view, *first_camera_, viewer) ||
        !has_bodies_of(now->until, session, viewer.viewpoint))
        return nullptr;
    ++done_;
    return task(*scene.lesson);
}

std::string next_lesson_of(const Scene& scene) {
    const std::string next = scene.lesson ? scene.lesson->next : "";
    return is_built_in(next) ? next
                             : (std::filesystem::path(scene.source).parent_path() / next).string();
}

}  // namespace choron
