#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include "bodies/joining.h"
#include "document/edits.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

/// By their names, unless another body has the same.
std::optional<std::string> toml_bodies(const Joint& joint, const std::vector<Body>& bodies) {
    std::vector<std::string> words;
    for (const JointEnd& end : joint.ends) {
        if (end.is_world()) continue;
        const auto body = std::ranges::find(bodies, end.body, &Body::id);
        if (body == bodies.end()) return std::nullopt;
        const bool is_unique = std::ranges::count(bodies, body->name, &Body::name) == 1;
        words.push_back(is_unique ? toml_string(body->name)
                                  : fmt::to_string(body - bodies.begin()));
    }
    return toml_list(words);
}

std::string toml_plane(const Mat4& axes) {
    const Bivector plane = wedge(Vec4(axes.col(0)), Vec4(axes.col(1))).normalized();
    if (int index = 0; plane.cwiseAbs().maxCoeff(&index) > 1.0 - 1e-7) {
        std::string name(kPlaneNames[index]);
        if (plane[index] < 0.0) std::ranges::reverse(name);
        return toml_string(name);
    }
    return fmt::format("[{}, {}]", tidy_list(axes.col(0), 1.0), tidy_list(axes.col(1), 1.0));
}

/// All its keys but `bodies`. What it would have by default is left out.
Keys readable_keys(Joint joint, const JointFrames& frames, const State& state) {
    const double scale = scale_of(*state.find_body(joint.ends[0].body));
    const double span = (frames[1].origin - frames[0].origin).norm();
    const bool has_usual_length = std::abs(joint.length - span) < 1e-5 * scale ||
                                  (joint.type == JointType::kRope && joint.length < span);
    joint.length = tidied(joint.length, scale);
    Keys keys = joint_keys(joint);
    std::erase_if(keys, [&](const auto& pair) {
        return (pair.first == "collide" && joint.collides == joint.is_strand()) ||
               (pair.first == "length" && has_usual_length);
    });

    const JointFrame& frame = frames[joint.is_strand() ? 0 : leading_end(joint, state)];
    Keys place{{"at", tidy_list(frame.origin, scale)}};
    if (joint.is_strand()) place.emplace_back("to", tidy_list(frames[1].origin, scale));
    if (joint.type == JointType::kSlider || joint.type == JointType::kAxle)
        place.emplace_back("axis", tidy_list(frame.axes.col(0), 1.0));
    if (joint.type == JointType::kHinge || joint.type == JointType::kDoubleHinge)
        place.emplace_back("plane", toml_plane(frame.axes));
    keys.insert(keys.begin() + 1, place.begin(), place.end());
    return keys;
}

}  // namespace

Joint suited_to_load(Joint joint, const State& state) {
    constexpr double kGravity = 9.81;
    double mass = std::numeric_limits<double>::infinity();
    double width = 1.0;
    for (const JointEnd& end : joint.ends) {
        const Body* body = state.find_body(end.body);
        if (body == nullptr || body->kind == Kind::kStatic) continue;
        double own = 0.0;
        for (const Piece& piece : body->pieces)
            own += lumped_masses(*piece.solid, body->materials).sum();
        if (own < mass) std::tie(mass, width) = std::pair(own, body->rest_box.size().maxCoeff());
    }
    if (std::isinf(mass)) throw Error("a joint needs a body that can move, and these are static");
    const auto rounded = [](double value) { return tidied(value, 1e5 * value); };
    if (joint.type == JointType::kSpring && joint.stiffness == 0.0) {
        joint.stiffness = rounded(3.0 * mass * kGravity / width);
        joint.damping = rounded(0.05 * std::sqrt(joint.stiffness * mass));
    }
    if (joint.motor && joint.motor->max_force == 0.0)
        joint.motor->max_force =
            rounded(10.0 * mass * kGravity * (joint.type == JointType::kSlider ? 1.0 : width));
    return joint;
}

int leading_end(const Joint& joint, const State& state) {
    const auto is_soft = [&](int side) {
        const Body* body = state.find_body(joint.ends[side].body);
        return body != nullptr && body->kind == Kind::kSoft;
    };
    return is_soft(1) && !is_soft(0) ? 1 : 0;
}

void add_joint(Transaction& edit, const Joint& joint, const JointFrames& frames) {
    const auto now = edit.built();
    const std::optional<std::string> bodies = toml_bodies(joint, now->scene.start.bodies);
    if (!bodies) throw Error("that body is no longer in the scene");
    Keys keys = readable_keys(joint, frames, now->scene.start);
    keys.emplace(keys.begin() + 1, "bodies", *bodies);
    edit.text.append("joint", as_lines(keys));
}

void set_joint(Transaction& edit, std::size_t index, const Joint& joint,
               const std::optional<JointFrames>& frames) {
    const State& start = edit.last_built().scene.start;
    const Joint& old = start.joints.at(index);
    TableText& table = edit.text.list("joint").at(index)->table;
    const std::optional<JointFrames> old_frames = frames_of(old, start);
    if (!old_frames || (!frames && table.has("saved")))
        return change_keys(table, "", joint_keys(old), joint_keys(joint));

    const Keys keys = readable_keys(joint, frames.value_or(*old_frames), start);
    change_keys(table, "", table.has("saved") ? Keys() : readable_keys(old, *old_frames, start),
                keys);
    for (const std::string& key : table.keys("")) {
        if (key != "bodies" && std::ranges::count(keys, key, &Keys::value_type::first) == 0)
            table.erase(key);
    }
}

void remove_joint(Transaction& edit, std::size_t index) {
    edit.text.remove({edit.text.list("joint").at(index)});
}

void name_joined_bodies(Transaction& edit, const SetUp& before, const std::vector<Body>& bodies) {
    const State& start = before.scene.start;
    for (std::size_t i = 0; SceneText::Entry * entry : edit.text.list("joint")) {
        const Joint& joint = start.joints[i++];
        const std::optional<std::string> names = toml_bodies(joint, bodies);
        const bool has_numbers = entry->table.value("bodies").value_or("").find_first_of(
                                     "0123456789") != std::string::npos;
        if (names && (has_numbers || names != toml_bodies(joint, start.bodies)))
            entry->table.set("bodies", *names);
    }
}

}  // namespace choron
