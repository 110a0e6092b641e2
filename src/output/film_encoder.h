#pragma once

#include <filesystem>
#include <memory>

#include "base/error.h"
#include "render/capture.h"

namespace choron {

/// ffmpeg could not be started. Numbered PNGs do without it.
class NoFfmpeg : public Error {
public:
    using Error::Error;
};

/// Turns pictures into an MP4, a GIF or numbered PNGs, as the name's ending says. Any other name is
/// refused.
class FilmEncoder {
public:
    static std::unique_ptr<FilmEncoder> open(const std::filesystem::path& output, Extent extent,
                                             double fps);
    virtual ~FilmEncoder() = default;

    virtual void add(const Image& frame) = 0;

    /// Returns false if it must be called again. Until it returns true, there is no output.
    virtual bool finish() = 0;
};

}  // namespace choron
