#include "scene/writing.h"

#include <algorithm>
#include <cmath>

#include "scene/material_file.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

std::string toml_colour(const Colour& colour) {
    const auto byte = [&](int i) {
        return std::lround(255.0F * std::clamp(colour[i], 0.0F, 1.0F));
    };
    return fmt::format("\"#{:02x}{:02x}{:02x}\"", byte(0), byte(1), byte(2));
}

std::string toml_overlays(Overlays overlays) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < kOverlayNames.size(); ++i) {
        if (overlays.has(static_cast<Overlay>(i))) names.push_back(toml_name(i, kOverlayNames));
    }
    return toml_list(names);
}

std::string toml_caption(const Caption& caption) {
    Keys keys{{"text", toml_string(caption.text)}};
    if (!caption.body.empty()) keys.emplace_back("body", toml_string(caption.body));
    if (caption.start > 0.0) keys.emplace_back("start", fmt::format("{:.9g}", caption.start));
    if (std::isfinite(caption.end)) keys.emplace_back("end", fmt::format("{:.9g}", caption.end));
    return keys.size() == 1 ? keys.front().second : as_inline_table(keys);
}

Keys keyframe_keys(const Keyframe& key) {
    Keys keys{{"rotation", toml_rotation(key.turns)},
              {"pivot", toml_list(key.pivot)},
              {"offset", fmt::to_string(key.offset)}};
    if (const std::optional<Camera>& camera = key.camera) {
        keys.emplace_back("camera", as_inline_table({{"eye", toml_list(camera->eye)},
                                                     {"target", toml_list(camera->target)},
                                                     {"fov", fmt::to_string(camera->fov)}}));
    }
    return keys;
}

/// With an item on each line.
template <class Item, class Write>
std::string tall_list(const std::vector<Item>& items, const Write& write) {
    std::string text = "[\n";
    for (const Item& item : items) text += fmt::format("  {},\n", write(item));
    return text + "]";
}

std::string toml_end(const JointEnd& end) {
    Keys keys{{"origin", toml_list(end.rest.origin)}, {"axes", toml_list(end.rest.axes)}};
    if (!end.is_world()) {
        keys.emplace_back("foothold", toml_list(end.foothold));
        keys.emplace_back("piece", fmt::to_string(end.piece));
    }
    return as_inline_table(keys);
}

}  // namespace

std::string as_lines(const Keys& keys) {
    std::string text;
    for (const auto& [key, value] : keys) text += fmt::format("{} = {}\n", key, value);
    return text;
}

std::string as_inline_table(const Keys& keys) {
    std::string text;
    for (const auto& [key, value] : keys)
        text += fmt::format("{}{} = {}", text.empty() ? "{ " : ", ", key, value);
    return keys.empty() ? "{}" : text + " }";
}

std::string toml_rotation(std::span<const Turn> turns) {
    std::vector<std::string> tables;
    for (const auto [plane, angle] : turns) {
        if (std::abs(angle) < 1e-12) continue;
        tables.push_back(as_inline_table({{"plane", toml_name(plane, kPlaneNames)},
                                          {"degrees", fmt::format("{:.12g}", degrees(angle))}}));
    }
    return toml_list(tables);
}

std::string toml_spin(const Bivector& spin) {
    Keys keys;
    for (std::size_t plane = 0; plane < kPlaneNames.size(); ++plane) {
        if (const double rate = spin[static_cast<Plane>(plane)]; rate != 0.0)
            keys.emplace_back(kPlaneNames[plane], fmt::to_string(rate));
    }
    return as_inline_table(keys);
}

Keys world_keys(const Settings& settings) {
    const std::optional<Box>& walls = settings.walls;
    return {{"gravity", toml_list(settings.gravity)},
            {"time_step", fmt::to_string(settings.time_step)},
            {"iterations", fmt::to_string(settings.iterations)},
            {"solver", toml_name(settings.solver, kSolverNames)},
            {"damping", fmt::to_string(settings.damping)},
            {"floor", settings.floor ? fmt::to_string(*settings.floor) : "false"},
            {"friction", fmt::to_string(settings.friction)},
            {"walls", walls ? as_inline_table(
                                  {{"min", toml_list(walls->min)}, {"max", toml_list(walls->max)}})
                            : "false"},
            {"contact", fmt::to_string(settings.contact)}};
}

Keys view_keys(const View& view) {
    return keyframe_keys(Keyframe::of(0.0, view));
}

Keys shot_keys(const Shot& shot) {
    const auto seconds = [](double time) {
        return fmt::format("{:.9g}", std::round(1e9 * time) / 1e9 + 0.0);
    };
    Keys keys{{"from", seconds(shot.from)},
              {"to", seconds(shot.to)},
              {"duration", seconds(shot.duration)}};
    if (const double ramp = std::min({shot.ramp, shot.duration / 2.0, shot.to - shot.from});
        ramp > 0.0)
        keys.emplace_back("ramp", seconds(ramp < shot.ramp ? 0.999999 * ramp : ramp));
    if (shot.mode) keys.emplace_back("view", toml_name(*shot.mode, kViewModeNames));
    if (shot.overlays != Overlays()) keys.emplace_back("overlay", toml_overlays(shot.overlays));
    if (!shot.captions.empty())
        keys.emplace_back("caption", shot.captions.size() == 1
                                         ? toml_caption(shot.captions[0])
                                         : tall_list(shot.captions, toml_caption));
    if (shot.keyframes.empty()) return keys;
    Keyframes keyframes = shot.keyframes;
    if (keyframes.front().time > 0.0)
        keyframes.insert(keyframes.begin(), keyframes.front())->time = 0.0;
    keys.emplace_back("keyframe", tall_list(keyframes, [&](const Keyframe& key) {
                          Keys own = keyframe_keys(key);
                          own.emplace(own.begin(), "time", seconds(key.time));
                          return as_inline_table(own);
                      }));
    return keys;
}

Keys display_keys(const Display& display) {
    Keys keys{{"view", toml_name(display.mode, kViewModeNames)},
              {"projection", toml_name(display.projection, kProjectionNames)},
              {"slices", fmt::to_string(display.slices)},
              {"colour_by", toml_name(display.colour_by, kQuantityNames)},
              {"opening", fmt::to_string(display.opening)},
              {"stereo", toml_name(display.stereo, kStereoNames)},
              {"contacts", fmt::to_string(display.contacts)},
              {"overlay", toml_overlays(display.overlays)},
              {"backdrop", toml_name(display.backdrop, kBackdropNames)}};
    if (display.spacing) keys.emplace_back("spacing", fmt::to_string(*display.spacing));
    return keys;
}

Keys look_keys(const Look& look) {
    return {{"pattern", toml_name(look.pattern, kPatternNames)},
            {"colour", toml_colour(look.colour)},
            {"accent", toml_colour(look.accent)},
            {"finish", toml_name(look.finish, kFinishNames)}};
}

Keys saved_body_keys(const Body& body, const std::string& file, std::size_t index) {
    Keys keys{{"name", toml_string(body.name)},
              {"shape", as_inline_table({{"type", "\"saved\""},
                                         {"path", toml_path(file)},
                                         {"index", fmt::to_string(index)}})},
              {"kind", toml_name(body.kind, kKindNames)}};
    if (body.restitution) keys.emplace_back("restitution", fmt::to_string(*body.restitution));
    if (body.friction) keys.emplace_back("friction", fmt::to_string(*body.friction));
    if (body.look.is_hidden) keys.emplace_back("hidden", "true");
    keys.emplace_back("material", as_inline_table(material_keys(body.materials.front())));
    keys.emplace_back("look", as_inline_table(look_keys(body.look)));
    return keys;
}

Keys joint_keys(const Joint& joint) {
    Keys keys{{"type", toml_name(joint.type, kJointNames)},
              {"collide", fmt::to_string(joint.collides)}};
    if (const auto& limits = joint.limits) {
        keys.emplace_back("limits",
                          fmt::format("[{:.15g}, {:.15g}]", (*limits)[0] / joint.travel_unit(),
                                      (*limits)[1] / joint.travel_unit()));
    }
    if (const auto& motor = joint.motor) {
        keys.emplace_back("motor",
                          as_inline_table({{"speed", fmt::to_string(motor->speed)},
                                           {"max_force", fmt::to_string(motor->max_force)}}));
    }
    if (std::isfinite(joint.breaks_at))
        keys.emplace_back("breaks_at", fmt::to_string(joint.breaks_at));
    if (joint.is_strand()) keys.emplace_back("length", fmt::to_string(joint.length));
    if (joint.type == JointType::kSpring) {
        keys.emplace_back("stiffness", fmt::to_string(joint.stiffness));
        keys.emplace_back("damping", fmt::to_string(joint.damping));
    }
    return keys;
}

std::string toml_saved_ends(const Joint& joint) {
    return fmt::format("{{ lever = {}, travel = {}, ends = [\n  {},\n  {},\n] }}", joint.lever,
                       joint.travel, toml_end(joint.ends[0]), toml_end(joint.ends[1]));
}

Keys saved_joint_keys(const Joint& joint, const State& state) {
    std::vector<std::ptrdiff_t> bodies;
    for (const JointEnd& end : joint.ends) {
        if (!end.is_world()) bodies.push_back(state.find_body(end.body) - state.bodies.data());
    }
    Keys keys = joint_keys(joint);
    keys.emplace(keys.begin() + 1, "bodies", toml_list(bodies));
    keys.emplace_back("saved", toml_saved_ends(joint));
    return keys;
}

}  // namespace choron
