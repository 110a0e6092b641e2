#include "scene/save.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "archive/body_file.h"
#include "base/atomic_file.h"
#include "base/files.h"
#include "bodies/joining.h"
#include "scene/material_file.h"
#include "scene/reading/table.h"
#include "snapshot/keyframes.h"

namespace choron {
namespace {

template <class Vector>
std::string toml_list(const Vector& numbers) {
    return fmt::format("[{}]", fmt::join(std::span(numbers.data(), numbers.size()), ", "));
}

std::string toml_colour(const Colour& colour) {
    const auto byte = [&](int i) {
        return std::lround(255.0F * std::clamp(colour[i], 0.0F, 1.0F));
    };
    return fmt::format("\"#{:02x}{:02x}{:02x}\"", byte(0), byte(1), byte(2));
}

std::string number_or_false(std::optional<double> number) {
    return number && std::isfinite(*number) ? fmt::to_string(*number) : "false";
}

std::string world_table(const Settings& settings) {
    const std::string walls =
        settings.walls ? fmt::format("{{ min = {}, max = {} }}", toml_list(settings.walls->min),
                                     toml_list(settings.walls->max))
                       : "false";
    return fmt::format(
        "\n[world]\ngravity = {}\ntime_step = {}\niterations = {}\nsolver = \"{}\"\ndamping = {}\n"
        "floor = {}\nfriction = {}\nwalls = {}\ncontact = {}\n",
        toml_list(settings.gravity), settings.time_step, settings.iterations,
        name_of(settings.solver, kSolverNames), settings.damping, number_or_false(settings.floor),
        settings.friction, walls, settings.contact);
}

std::string view_keys(const View& view) {
    std::vector<std::string> turns;
    for (const auto [plane, angle] : Keyframe::of(0.0, view).turns) {
        if (std::abs(angle) < 1e-12) continue;
        turns.push_back(fmt::format("{{ plane = \"{}\", degrees = {:.12g} }}", kPlaneNames[plane],
                                    degrees(angle)));
    }
    std::string text = fmt::format("rotation = [{}]\npivot = {}\noffset = {}\n",
                                   fmt::join(turns, ", "), toml_list(view.pivot), view.offset);
    if (!view.camera) return text;
    return text + fmt::format("camera = {{ eye = {}, target = {}, fov = {} }}\n",
                              toml_list(view.camera->eye), toml_list(view.camera->target),
                              view.camera->fov);
}

std::string display_table(const Display& display) {
    if (display == Display()) return {};
    return fmt::format(
        "\n[display]\nview = \"{}\"\nprojection = \"{}\"\nslices = {}\n{}colour_by = \"{}\"\n"
        "opening = {}\nstereo = \"{}\"\ncontacts = {}\n",
        name_of(display.sight, kSightNames), name_of(display.projection, kProjectionNames),
        display.slices, display.spacing ? fmt::format("spacing = {}\n", *display.spacing) : "",
        name_of(display.colour_by, kQuantityNames), display.opening,
        name_of(display.stereo, kStereoNames), display.contacts);
}

std::string body_table(const Body& body, const std::string& file, std::size_t index) {
    return fmt::format(
        "\n[[body]]\nname = {}\nshape = {{ type = \"saved\", path = {}, index = {} }}\n"
        "kind = \"{}\"\n{}{}material = {{ {} }}\n"
        "look = {{ pattern = \"{}\", colour = {}, accent = {}, finish = \"{}\" }}\n",
        toml_string(body.name), toml_string(file), index, name_of(body.kind, kKindNames),
        body.restitution ? fmt::format("restitution = {}\n", *body.restitution) : "",
        body.friction ? fmt::format("friction = {}\n", *body.friction) : "",
        fmt::join(material_keys(body.materials.front()), ", "),
        name_of(body.look.pattern, kPatternNames), toml_colour(body.look.colour),
        toml_colour(body.look.accent), name_of(body.look.finish, kFinishNames));
}

std::string end_table(const JointEnd& end) {
    return fmt::format(
        "{{ origin = {}, axes = {}{} }}", toml_list(end.rest.origin), toml_list(end.rest.axes),
        end.is_world()
            ? ""
            : fmt::format(", foothold = {}, piece = {}", toml_list(end.foothold), end.piece));
}

/// Bodies go by their numbers, since two may share a name.
std::string joint_table(const Joint& joint, const State& state) {
    std::vector<std::ptrdiff_t> bodies;
    for (const JointEnd& end : joint.ends) {
        if (!end.is_world()) bodies.push_back(state.find_body(end.body) - state.bodies.data());
    }
    std::string text =
        fmt::format("\n[[joint]]\ntype = \"{}\"\nbodies = {}\ncollide = {}\n",
                    name_of(joint.type, kJointNames), toml_list(bodies), joint.collides);
    if (joint.limits) {
        const double unit = joint.type == JointType::kSlider ? 1.0 : radians(1.0);
        text += fmt::format("limits = [{:.15g}, {:.15g}]\n", (*joint.limits)[0] / unit,
                            (*joint.limits)[1] / unit);
    }
    if (joint.motor)
        text += fmt::format("motor = {{ speed = {}, max_force = {} }}\n", joint.motor->speed,
                            joint.motor->max_force);
    if (std::isfinite(joint.breaks_at)) text += fmt::format("breaks_at = {}\n", joint.breaks_at);
    if (joint.is_strand()) text += fmt::format("length = {}\n", joint.length);
    if (joint.type == JointType::kSpring)
        text += fmt::format("stiffness = {}\ndamping = {}\n", joint.stiffness, joint.damping);
    return text + fmt::format("saved = {{ lever = {}, travel = {}, ends = [\n  {},\n  {},\n] }}\n",
                              joint.lever, joint.travel, end_table(joint.ends[0]),
                              end_table(joint.ends[1]));
}

/// The body as it is in a world that counts its steps from this one, and its bodies from 0.
Body counting_from(Body body, const State& state) {
    const int step = state.step;
    const auto shift = [&](int& when) {
        if (when != std::numeric_limits<int>::max()) when = std::max(0, when - step);
    };
    for (Pin& pin : body.pins) {
        shift(pin.start);
        shift(pin.stop);
    }
    for (Piece& piece : body.pieces) {
        shift(piece.calm_until);
        piece.incisions.clear();
        std::erase_if(piece.cache.contacts, [](const CachedContact& contact) {
            return contact.other.body == ColliderId::kIndenter;
        });
        // Ids ascend with the bodies, so the contacts stay in order.
        for (CachedContact& contact : piece.cache.contacts) {
            const auto other = std::ranges::find(state.bodies, contact.other.body, &Body::id);
            if (contact.other.body >= 0)
                contact.other.body = static_cast<BodyId>(other - state.bodies.begin());
        }
    }
    return body;
}

std::filesystem::path interim_bodies_file(std::filesystem::path scene, std::size_t number) {
    return scene.replace_extension(fmt::format(".interim-{}.chbody", number));
}

}  // namespace

std::filesystem::path bodies_file_of(std::filesystem::path scene) {
    return scene.replace_extension(".chbody");
}

std::vector<std::filesystem::path> interim_bodies_files_of(const std::filesystem::path& scene) {
    std::vector<std::filesystem::path> files;
    std::error_code unreadable;
    while (std::filesystem::exists(interim_bodies_file(scene, files.size()), unreadable))
        files.push_back(interim_bodies_file(scene, files.size()));
    return files;
}

// Two files cannot be replaced in one move. So an old scene is first replaced by one that names a
// copy of the new bodies, and no scene names the bodies' own file while that changes.
void save_as_scene(const std::filesystem::path& path, const State& state, const View& view,
                   const Display& display, std::span<const Bookmark> bookmarks) {
    if (state.bodies.empty())
        throw Error({path.string()}, "a scene needs a body, and there is none");
    std::string text = "version = 1\n" + world_table(state.settings) + "\n[view]\n" +
                       view_keys(view) + display_table(display);
    for (const auto& [name, marked] : bookmarks)
        text += fmt::format("\n[[bookmark]]\nname = {}\n{}", toml_string(name), view_keys(marked));
    std::vector<Body> bodies;
    bodies.reserve(state.bodies.size());
    for (const Body& body : state.bodies) bodies.push_back(counting_from(body, state));

    require_writable(path);
    require_writable(bodies_file_of(path));
    const auto lock = std::make_shared<WriteLock>(path);
    const auto write_pair = [&](const std::filesystem::path& bodies_file) {
        AtomicFile scene(path, lock);
        scene.append(text);
        for (std::size_t i = 0; i < bodies.size(); ++i)
            scene.append(body_table(bodies[i], bodies_file.filename().string(), i));
        for (const Joint& joint : state.joints) {
            if (frames_of(joint, state)) scene.append(joint_table(joint, state));
        }
        scene.close();
        BodyFile::write(bodies_file, bodies);
        scene.publish();
    };
    std::vector<std::filesystem::path> interim = interim_bodies_files_of(path);
    for (const std::filesystem::path& file : interim) require_writable(file);
    if (std::filesystem::exists(path))
        write_pair(interim.emplace_back(interim_bodies_file(path, interim.size())));
    write_pair(bodies_file_of(path));
    for (std::error_code ignored; !interim.empty(); interim.pop_back())
        std::filesystem::remove(interim.back(), ignored);
}

}  // namespace choron
