#include "scene/save.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "archive/body_file.h"
#include "base/atomic_file.h"
#include "base/files.h"
#include "bodies/joining.h"
#include "scene/reading/table.h"
#include "scene/writing.h"

namespace choron {
namespace {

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

// Two files cannot be replaced in one move. So an old scene is first replaced by one that names a
// copy of the new bodies, and no scene names the bodies' own file while that changes.
void write_scene(const std::filesystem::path& path, const std::vector<Body>& bodies,
                 const std::function<std::string(const std::string&)>& text_naming) {
    if (bodies.empty()) return write_file(path, text_naming(""));
    require_writable(path);
    require_writable(bodies_file_of(path));
    const auto lock = std::make_shared<WriteLock>(path);
    const auto write_pair = [&](const std::filesystem::path& bodies_file) {
        AtomicFile scene(path, lock);
        scene.append(text_naming(bodies_file.filename().string()));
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

std::string saved_world_text(const State& state, const View& view, const Display& display,
                             std::span<const Bookmark> bookmarks, const std::string& bodies_file) {
    std::string text = fmt::format("version = 1\n{}\n[world]\n{}\n[view]\n{}",
                                   state.bodies.empty() ? "body = []\n" : "",
                                   as_lines(world_keys(state.settings)), as_lines(view_keys(view)));
    if (display != Display()) text += "\n[display]\n" + as_lines(display_keys(display));
    for (const auto& [name, marked] : bookmarks) {
        text += fmt::format("\n[[bookmark]]\nname = {}\n{}", toml_string(name),
                            as_lines(view_keys(marked)));
    }
    for (std::size_t i = 0; i < state.bodies.size(); ++i)
        text += "\n[[body]]\n" + as_lines(saved_body_keys(state.bodies[i], bodies_file, i));
    for (const Joint& joint : state.joints) {
        if (frames_of(joint, state))
            text += "\n[[joint]]\n" + as_lines(saved_joint_keys(joint, state));
    }
    return text;
}

void save_as_scene(const std::filesystem::path& path, const State& state, const View& view,
                   const Display& display, std::span<const Bookmark> bookmarks) {
    std::vector<Body> bodies;
    bodies.reserve(state.bodies.size());
    for (const Body& body : state.bodies) bodies.push_back(counting_from(body, state));
    write_scene(path, bodies, [&](const std::string& bodies_file) {
        return saved_world_text(state, view, display, bookmarks, bodies_file);
    });
}

}  // namespace choron
