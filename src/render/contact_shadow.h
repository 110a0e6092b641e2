#pragma once

#include <array>
#include <functional>

#include "gl/objects.h"
#include "render/stage.h"

namespace choron {

/// The darkness round a body's foot, where it hides the sky from the floor: the bodies are drawn
/// from below into a small map, which is then blurred.
class ContactShadow {
public:
    ContactShadow();

    /// Leaves the map bound for backdrop.frag.
    void cast(const Stage& stage, const std::function<void()>& draw_bodies) const;

private:
    struct Map {
        Texture texture;
        Framebuffer framebuffer;
    };

    Program cast_program_{"body.vert", "contact.frag"};
    Program blur_program_{"backdrop.vert", "blur.frag"};
    VertexArray no_inputs_;
    std::array<Map, 2> maps_;
};

}  // namespace choron
