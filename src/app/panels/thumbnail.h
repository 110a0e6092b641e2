#pragma once

#include <imgui.h>

#include <map>
#include <string>

#include "gl/objects.h"

namespace choron {

/// The pictures that tools/thumbnails makes, each unpacked when it is first drawn.
class Thumbnails {
public:
    /// Fills a rectangle of the last widget with the picture's middle. It gets a frame if it is the
    /// chosen one, or if the pointer is on it.
    void draw(const std::string& name, const ImVec2& corner, const ImVec2& foot, bool is_chosen);

private:
    std::map<std::string, Texture> textures_;
};

}  // namespace choron
