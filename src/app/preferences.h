#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/keymap.h"
#include "render/camera.h"

namespace choron {

enum class PictureQuality : std::uint8_t { kAuto, kFast, kFine };

inline constexpr std::array<std::string_view, 3> kPictureQualityNames{"auto", "fast", "fine"};

/// What the window remembers from one run to the next.
struct Preferences {
    static constexpr double kSmallestText = 0.75;
    static constexpr double kLargestText = 3.0;

    static constexpr std::size_t kMostRecent = 8;

    bool has_seen_tour = false;
    PictureQuality picture = PictureQuality::kAuto;
    double text_size = 1.0;  ///< times what suits the screen
    bool shows_panels = true;
    Extent window{1280, 720};         ///< as it would be on an ordinary screen
    std::vector<std::string> recent;  ///< files, with the newest first
    Keymap keys;

    bool operator==(const Preferences&) const = default;
};

Preferences parse_preferences(std::string_view text, const std::string& file);
std::string format_preferences(const Preferences& preferences);

/// In the user's config folder. It is empty if they have none.
std::filesystem::path usual_preferences_path();

/// Keeps preferences in a file, or nowhere if its path is empty.
class PreferencesFile {
public:
    /// A damaged file is set aside, and a later release's is left alone. `problem` then says so.
    explicit PreferencesFile(std::filesystem::path path);

    /// Writes the values if they have changed. A failure is thrown once.
    void save();

    /// Beside the file. It is empty if there is none.
    const std::filesystem::path& autosave_folder() const { return autosave_folder_; }

    Preferences values;
    std::string problem;

private:
    void read();
    void set_aside();

    std::filesystem::path path_;
    std::filesystem::path autosave_folder_;
    Preferences saved_;
};

}  // namespace choron
