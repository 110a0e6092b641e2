#include "output/web_page.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "base/embedded.h"
#include "base/files.h"
#include "base/notices.h"
#include "formats/base64.h"
#include "geometry/slicer.h"
#include "gl/program.h"
#include "output/surface_coder.h"
#include "render/corners.h"

namespace choron {

std::span<const EmbeddedFile> web_files();

namespace {

using Json = nlohmann::json;

/// Frames a second, of the simulation and of the author's view.
constexpr double kPageRate = 30.0;
constexpr double kLeastPageRate = 5.0;

/// A zlib stream, which browsers unpack by themselves.
std::string deflated(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size,
             reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
    return packed.substr(0, size);
}

/// Floats are as fine as a picture needs, and print shorter.
template <class Matrix>
Json numbers_of(const Matrix& matrix) {
    Json list = Json::array();
    for (const double value : matrix.reshaped())
        list.push_back(Json::parse(fmt::format("{:.7g}", value), nullptr, false));
    return list;
}

Json view_of(const View& view, const Camera& fitted) {
    const Camera camera = view.camera.value_or(fitted);
    return {{"axes", numbers_of(view.rotation)},
            {"origin", numbers_of(view.frame().position)},
            {"eye", numbers_of(camera.eye)},
            {"target", numbers_of(camera.target)},
            {"fov", camera.fov}};
}

Json slicing_table() {
    Json table;
    for (const SliceCase& section : slice_cases()) {
        Json& edges = table.emplace_back(Json::array());
        for (int i = 0; i < section.count; ++i) {
            edges.push_back(section.edges[i].below);
            edges.push_back(section.edges[i].above);
        }
    }
    return table;
}

/// The modules of web/ as one script. Their names differ, so they need no imports there.
std::string page_script() {
    std::string script;
    for (const char* name : {"algebra.js", "decode.js", "slicer.js", "renderer.js", "overlay.js",
                             "steering.js", "player.js"}) {
        std::istringstream lines(std::string(find_embedded(web_files(), name).value_or("")));
        for (std::string line; std::getline(lines, line);) {
            if (!line.starts_with("import "))
                script += line.substr(line.starts_with("export ") ? 7 : 0) + "\n";
        }
    }
    return script;
}

/// No text of the user's is in the page itself: it is all in the packed data.
std::string page_with(const std::string& data) {
    std::string page(find_embedded(web_files(), "page.html").value_or(""));
    for (const auto& [mark, text] :
         {std::pair("/* SCRIPT */", page_script()), {"DATA", to_base64(data)}})
        page.replace(page.find(mark), std::string_view(mark).size(), text);
    return page;
}

class PageExport final : public ExportJob {
public:
    PageExport(std::unique_ptr<FrameSource> frames, Film film, double speed,
               std::filesystem::path output, PageLimits limits, StepRange steps)
        : ExportJob(steps.count() + 1),
          frames_(std::move(frames)),
          film_(std::move(film)),
          speed_(speed),
          output_(std::move(output)),
          limits_(limits),
          steps_(steps) {}

private:
    /// What the run itself shows at one of the frames that are kept.
    struct Sample {
        double time;
        View view;
    };

    void make(int item) override {
        const int step = std::min(steps_[item], steps_.to);
        const double time = frames_->time_of(step);
        const bool is_last = step == steps_.to;
        if (!samples_.empty() && (time == samples_.back().time ||
                                  (!is_last && time - samples_.back().time < 0.999 / rate_)))
            return;
        const Still still = frames_->still(time);
        if (samples_.empty()) {
            camera_ = steady_camera_for(still.view, still.snapshot);
            display_ = still.display;
        }
        samples_.push_back({time, still.view});
        for (const Body& body : frames_->recorded(step).state.bodies)
            root_["names"][std::to_string(body.id)] = body.name;
        add_frame(still, time);
        keep_within_limits(time);
    }

    void add_frame(const Still& still, double time) {
        const Snapshot& snapshot = still.snapshot;
        Json frame{{"time", time},
                   {"pieces", Json::array()},
                   {"strokes", Json::array()},
                   {"cords", Json::array()}};
        if (snapshot.floor) frame["floor"] = *snapshot.floor;
        if (snapshot.walls)
            frame["walls"] = {numbers_of(snapshot.walls->min), numbers_of(snapshot.walls->max)};
        const std::vector<int> tracks = coder_.add(snapshot);
        double vertices = 0.0;
        for (std::size_t i = 0; const Snapshot::Piece& piece : snapshot.pieces) {
            const Json style{{"body", piece.body},
                             {"look", numbers_of(packed_look(piece))},
                             {"quantum", SurfaceCoder::quantum_of(piece)}};
            const auto [entry, is_new] = styles_.try_emplace(style.dump(), styles_.size());
            if (is_new) root_["styles"].push_back(style);
            frame["pieces"].push_back({tracks[i++], entry->second});
            vertices += static_cast<double>(piece.positions.cols());
        }
        for (const std::vector<Vec4>& stroke : still.gesture.strokes)
            frame["strokes"].push_back(numbers_of(to_points(stroke)));
        for (const Snapshot::JointLines& joint : snapshot.joints)
            frame["cords"].push_back(numbers_of(joint.cords));

        const std::string coded = coder_.take();
        surfaces_ += coded;
        const Cost cost{4.0 / 3.0 * static_cast<double>(deflated(coded + frame.dump()).size()),
                        vertices};
        // The first frame has every skin in it, and so says nothing of the bytes of later ones.
        const double weight = samples_.size() <= 2 ? 1.0 : 0.1;
        usual_ = {samples_.size() == 1 ? 0.0 : std::lerp(usual_.bytes, cost.bytes, weight),
                  cost.vertices};
        spent_ = {spent_.bytes + cost.bytes, spent_.vertices + cost.vertices};
        root_["frames"].push_back(std::move(frame));
    }

    /// Chooses the rate at which the rest will fit, if it costs what frames have of late.
    void keep_within_limits(double time) {
        const double left = frames_->time_of(steps_.to) - time;
        const double room =
            std::min((limits_.bytes - spent_.bytes) / std::max(1.0, usual_.bytes),
                     (limits_.vertices - spent_.vertices) / std::max(1.0, usual_.vertices));
        rate_ = std::clamp(0.9 * room / std::max(left, 1e-9), kLeastPageRate, kPageRate);
        least_rate_ = std::min(least_rate_, rate_);
        const double frames = kLeastPageRate * left;
        const double vertices = spent_.vertices + frames * usual_.vertices;
        if (spent_.bytes <= limits_.bytes && vertices <= limits_.vertices) return;
        throw Error({output_.string()},
                    fmt::format("this is too much for a page. Even at {:g} frames a second it "
                                "would be at least {:.1f} MB, with {:.1f} "
                                "million vertices in all, and the limits are {:g} and {:g}. Take a "
                                "part of it, with --from and --steps or by "
                                "trimming, or give its bodies fewer elements",
                                kLeastPageRate, (spent_.bytes + frames * usual_.bytes) / 1e6,
                                vertices / 1e6, limits_.bytes / 1e6, limits_.vertices / 1e6));
    }

    View runs_view(double time) const {
        const auto next = std::ranges::upper_bound(samples_, time, {}, &Sample::time);
        if (next == samples_.begin() || next == samples_.end())
            return (next == samples_.end() ? next - 1 : next)->view;
        const Sample& last = *(next - 1);
        return between(last.view, next->view, (time - last.time) / (next->time - last.time));
    }

    Json shot_of(const Shot& shot) const {
        const double duration = shot.duration / speed_;
        Json json{{"duration", duration},
                  {"captions", Json::array()},
                  {"labels",
                   display_.overlays.has(Overlay::kLabels) || shot.overlays.has(Overlay::kLabels)}};
        const int intervals = frame_count(duration * kPageRate, output_);
        for (int i = 0; i <= intervals; ++i) {
            const double time = shot.duration * i / intervals;
            const double simulated = shot.simulated_at(time);
            json["times"].push_back(simulated);
            json["views"].push_back(
                view_of(frames_->view_in(shot, time).value_or(runs_view(simulated)), camera_));
        }
        for (const auto& [text, body, start, end] : shot.captions)
            json["captions"].push_back({{"text", text},
                                        {"body", body},
                                        {"start", start / speed_},
                                        {"end", std::min(end / speed_, 1e9)}});
        return json;
    }

    bool finish() override {
        for (const Shot& shot : film_.shots) root_["shots"].push_back(shot_of(shot));
        root_["title"] = output_.stem().string();
        root_["backdrop"] = static_cast<int>(
            display_.backdrop == Backdrop::kTransparent ? Backdrop::kWhite : display_.backdrop);
        root_["cases"] = slicing_table();
        for (const char* name : {"page.vert", "body.frag", "depth.frag", "contact.frag",
                                 "blur.frag", "backdrop.vert", "backdrop.frag"})
            root_["shaders"][name] = shader_source(name);
        coder_.add_atlas();
        surfaces_ += coder_.take();
        const std::string text = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
        write_file(output_, page_with(deflated(text + '\0' + surfaces_)));
        if (least_rate_ < kPageRate) {
            Listener::warn({output_.string()},
                           fmt::format("to fit in a page, it keeps as few as {:.0f} frames of a "
                                       "second. A shorter part would keep {:g}",
                                       least_rate_, kPageRate));
        }
        return true;
    }

    using Cost = PageLimits;

    std::unique_ptr<FrameSource> frames_;
    Film film_;
    double speed_;
    std::filesystem::path output_;
    PageLimits limits_;
    StepRange steps_;
    Cost spent_{0.0, 0.0};
    Cost usual_{0.0, 0.0};  ///< of a frame
    double rate_ = kPageRate;
    double least_rate_ = kPageRate;
    Camera camera_;
    Display display_;
    std::vector<Sample> samples_;
    std::map<std::string, std::size_t> styles_;
    SurfaceCoder coder_;
    std::string surfaces_;
    Json root_{{"names", Json::object()}, {"styles", Json::array()}};
};

}  // namespace

std::unique_ptr<ExportJob> export_page(std::unique_ptr<FrameSource> frames, const Film& film,
                                       double speed, const std::filesystem::path& output,
                                       PageLimits limits) {
    constexpr double kLongestPage = 3600.0;
    if (film.duration() / speed > kLongestPage)
        throw Error({output.string()},
                    fmt::format("the film is {:.0f} s long, and a page holds an hour",
                                film.duration() / speed));
    const auto [from, to] = film.span();
    const int last = frames->step_at(to);
    const bool ends_between = last < frames->last_step() && to > frames->time_of(last) + 1e-9;
    const StepRange steps{frames->step_at(from), last + (ends_between ? 1 : 0)};
    return std::make_unique<PageExport>(std::move(frames), film, speed, output, limits, steps);
}

}  // namespace choron
