#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "output/export_job.h"
#include "recording/frame_source.h"
#include "render/capture.h"

namespace choron {

inline constexpr int kLargestPicture = 8192;

inline double usual_fps(bool is_gif) {
    return is_gif ? 25.0 : 60.0;
}

struct FilmShape {
    std::string_view name;
    std::array<int, 2> size;
};

inline constexpr std::array<FilmShape, 3> kFilmShapes{
    {{"16:9", {1920, 1080}}, {"9:16", {1080, 1920}}, {"square", {1080, 1080}}}};

struct FilmOptions {
    int width = 1280;
    int height = 720;
    std::optional<double> fps;  ///< if absent, `usual_fps`
    double speed = 1.0;         ///< times that of its shots
    bool shows_blades = true;   ///< and the balls of the eraser and the pin
    bool shows_cursor = true;
};

// These need a current OpenGL context.

/// An MP4, a GIF or numbered PNGs. Frame k shows the film's second k speed / fps, so one that ends
/// as it began can loop.
std::unique_ptr<ExportJob> export_film(std::unique_ptr<FrameSource> frames, const Film& film,
                                       const std::filesystem::path& output,
                                       const FilmOptions& options);

Image image_of(const Still& still, const FilmOptions& options);

/// One PNG.
void export_picture(const Still& still, const std::filesystem::path& output,
                    const FilmOptions& options);

}  // namespace choron
