#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "output/job.h"
#include "recording/footage.h"

namespace choron {

inline constexpr int kLargestPicture = 8192;

inline double usual_fps(bool is_gif) {
    return is_gif ? 25.0 : 60.0;
}

struct FilmOptions {
    int width = 1280;
    int height = 720;
    std::optional<double> fps;  ///< if absent, `usual_fps`
    double speed = 1.0;         ///< simulated seconds in a second of film
    bool shows_blades = true;   ///< and the balls of the eraser and the pin
    bool shows_cursor = true;
};

// Both need a current OpenGL context.

/// An MP4, a GIF or numbered PNGs, from one step up to another. Frame k shows the time
/// k speed / fps after the first step's, so a film that ends as it began can loop.
std::unique_ptr<Job> export_film(std::unique_ptr<Footage> footage, StepRange steps,
                                 const std::filesystem::path& output, const FilmOptions& options);

/// One PNG.
void export_picture(Shot shot, const std::filesystem::path& output, const FilmOptions& options);

}  // namespace choron
