#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/panels/thumbnail.h"

namespace choron {

struct GalleryGroup {
    std::string_view title;
    std::vector<std::string_view> scenes;
};

/// Each built-in scene is in one.
std::vector<GalleryGroup> gallery_groups();

/// The built-in scenes, each with a picture and something to try, and a field for a file's path.
class Gallery {
public:
    /// Returns the source that has just been chosen.
    std::optional<std::string> draw(const std::string& open_source);

private:
    struct Card {
        std::string name;
        std::string title;
        std::string description;
        std::string suggestion;
    };

    void read_cards();
    bool draw_card(const Card& card, float width, bool is_open);

    std::vector<std::pair<std::string_view, std::vector<Card>>> groups_;
    std::array<char, 4096> path_{};
    Thumbnails thumbnails_;
};

}  // namespace choron
