#pragma once

#include <array>
#include <string>
#include <vector>

#include "app/panels/file_browser.h"
#include "app/sandbox.h"
#include "render/gl_objects.h"

namespace choron {

/// The built-in scenes, each with a picture and something to try, and a way to open a file.
class Gallery {
public:
    /// Returns whether it is done with: it was closed, or what was chosen is loading.
    bool draw(Sandbox& sandbox);

private:
    struct Card {
        std::string name;
        std::string description;
        std::string suggestion;
        Texture picture;
    };

    std::optional<std::string> choose_file();
    static bool draw_card(const Card& card, float width, bool is_open);

    std::vector<Card> cards_;
    std::array<char, 4096> path_{};
    FileBrowser browser_;
};

}  // namespace choron
