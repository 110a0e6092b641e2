#include "output/film_encoder.h"

#include <fmt/format.h>

#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/child_process.h"
#include "output/file_sequence.h"

namespace choron {
namespace {

using Arguments = std::vector<std::string>;

/// A GIF counts in hundredths of a second.
constexpr double kFastestGif = 100.0;

class PngEncoder final : public FilmEncoder {
public:
    explicit PngEncoder(const std::filesystem::path& output) : files_(output) {}

    void add(const Image& frame) override { files_.add(encode_png(frame)); }

    bool finish() override {
        files_.publish();
        return true;
    }

private:
    FileSequence files_;
};

/// With the prefix, no path can be taken for an option or a protocol.
std::string address_of(const AtomicFile& file) {
    return "file:" + file.path().string();
}

/// Runs ffmpeg on the raw frames, and then once more if there is a second pass.
class FfmpegEncoder final : public FilmEncoder {
public:
    FfmpegEncoder(std::filesystem::path output, Extent extent, double fps)
        : output_(std::move(output)), film_(output_) {
        Arguments arguments{"-f",         "rawvideo",
                            "-pix_fmt",   "rgb24",
                            "-s",         fmt::format("{}x{}", extent.width, extent.height),
                            "-framerate", fmt::to_string(fps),
                            "-i",         "pipe:0"};
        const Arguments rest = ending_of(output_) == ".gif" ? plan_gif() : plan_mp4(extent);
        arguments.insert(arguments.end(), rest.begin(), rest.end());
        start(std::move(arguments));
    }

    void add(const Image& frame) override {
        if (!frame.alphas.empty())
            throw Error(
                {output_.string()},
                "only PNGs can have a transparent backdrop; choose another, or numbered PNGs");
        const std::string_view bytes(reinterpret_cast<const char*>(frame.pixels.data()),
                                     frame.pixels.size() * sizeof(Image::Pixel));
        if (!ffmpeg_->write(bytes)) fail();
    }

    bool finish() override {
        const std::optional<bool> has_succeeded = ffmpeg_->try_finish();
        if (!has_succeeded) return false;
        if (!*has_succeeded) fail();
        if (!second_pass_.empty()) {
            start(std::exchange(second_pass_, {}));
            return false;
        }
        film_.publish();
        return true;
    }

private:
    /// The colour layout that every player knows needs even sides. Odd ones keep full colour.
    Arguments plan_mp4(Extent extent) const {
        const bool is_even = extent.width % 2 == 0 && extent.height % 2 == 0;
        return {"-vf",
                "scale=out_color_matrix=bt709",
                "-colorspace",
                "bt709",
                "-color_primaries",
                "bt709",
                "-color_trc",
                "bt709",
                "-c:v",
                "libx264",
                "-crf",
                "16",
                "-pix_fmt",
                is_even ? "yuv420p" : "yuv444p",
                "-movflags",
                "+faststart",
                "-f",
                "mp4",
                address_of(film_)};
    }

    /// The palette needs every frame first. They wait on the disk, since memory would run out.
    Arguments plan_gif() {
        const std::string frames = address_of(frames_.emplace(output_, film_.lock()));
        const std::string palette = address_of(palette_.emplace(output_, film_.lock()));
        second_pass_ = {
            "-i",    frames,   "-i",
            palette, "-lavfi", "paletteuse=dither=bayer:bayer_scale=5:diff_mode=rectangle",
            "-f",    "gif",    address_of(film_)};
        return {"-c:v",       "ffv1", "-f",  "nut", frames, "-vf",
                "palettegen", "-c:v", "png", "-f",  "nut",  palette};
    }

    void start(Arguments arguments) {
        // Without -xerror, it may end with status 0 though the disk was full.
        arguments.insert(arguments.begin(), {"ffmpeg", "-nostdin", "-y", "-v", "error", "-xerror"});
        try {
            ffmpeg_ = std::make_unique<ChildProcess>(std::move(arguments));
        } catch (const std::system_error& error) {
            throw NoFfmpeg(
                {output_.string()},
                fmt::format("this needs ffmpeg, which cannot be started: {}. Install it, "
                            "or save the frames as PNGs, with a name such as {}-%04d.png",
                            error.code().message(), output_.stem().string()));
        }
    }

    [[noreturn]] void fail() const {
        const std::string words = ffmpeg_->output();
        throw Error({output_.string()},
                    "ffmpeg failed: " + (words.empty() ? "it gave no reason" : words));
    }

    std::filesystem::path output_;
    AtomicFile film_;
    std::optional<AtomicFile> frames_;
    std::optional<AtomicFile> palette_;
    Arguments second_pass_;
    std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace

std::unique_ptr<FilmEncoder> FilmEncoder::open(const std::filesystem::path& output, Extent extent,
                                               double fps) {
    const std::string ending = ending_of(output);
    if (ending == ".png" && is_numbered(output)) return std::make_unique<PngEncoder>(output);
    if (ending != ".mp4" && ending != ".gif")
        throw Error({output.string()},
                    "a film needs a name that ends in .mp4 or .gif, or one such as frame-%04d.png");
    if (ending == ".gif" && fps > kFastestGif)
        throw Error({output.string()}, "a GIF cannot have more than 100 frames a second");
    return std::make_unique<FfmpegEncoder>(output, extent, fps);
}

}  // namespace choron
