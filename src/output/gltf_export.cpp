#include <fmt/core.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/atomic_file.h"
#include "output/exports.h"
#include "snapshot/painted_slice.h"

namespace choron {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostGltfBytes = 1 << 30;

// The specification's numbers.
constexpr int kGltfFloat = 5126;
constexpr int kGltfUnsignedInt = 5125;
constexpr int kGltfVertexBuffer = 34962;
constexpr int kGltfIndexBuffer = 34963;

template <class Item>
std::string_view bytes_of(const std::vector<Item>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

/// A slice has another topology in every frame, which no morph target can follow. So each frame is
/// a mesh of its own, and its node's scale steps from 0 to 1 and back.
class GltfExport final : public ExportJob {
public:
    GltfExport(std::function<Still(int)> frame, int count, double interval,
               const std::filesystem::path& output)
        : ExportJob(count),
          frame_(std::move(frame)),
          interval_(interval),
          output_(output),
          file_(output) {}

private:
    void make(int item) override {
        const Still still = frame_(item);
        PaintedSlice slice = painted_slice(still.snapshot, still.view.frame());
        if (slice.positions == last_.positions && slice.colours == last_.colours) return;
        end_last(item);
        last_ = std::move(slice);
        first_frame_ = item;
        if (buffer_.size() <= kMostGltfBytes) return;
        throw Error({output_.string()},
                    fmt::format("it would be about {:.1f} GiB, and the limit is 1; take fewer "
                                "steps, or every nth with --every",
                                static_cast<double>(total()) / item));
    }

    template <class Item>
    std::size_t add_accessor(const std::vector<Item>& items, const char* type, int component,
                             int target = 0) {
        Json view{
            {"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes_of(items).size()}};
        if (target != 0) view["target"] = target;
        buffer_ += bytes_of(items);
        root_["bufferViews"].push_back(std::move(view));
        root_["accessors"].push_back({{"bufferView", root_["bufferViews"].size() - 1},
                                      {"componentType", component},
                                      {"count", items.size()},
                                      {"type", type}});
        return root_["accessors"].size() - 1;
    }

    void add_mesh(const std::string& name) {
        const std::size_t positions =
            add_accessor(last_.positions, "VEC3", kGltfFloat, kGltfVertexBuffer);
        Eigen::AlignedBox3f bounds;
        for (const Eigen::Vector3f& x : last_.positions) bounds.extend(x);
        root_["accessors"][positions]["min"] =
            std::vector(bounds.min().begin(), bounds.min().end());
        root_["accessors"][positions]["max"] =
            std::vector(bounds.max().begin(), bounds.max().end());
        Json primitive{{"material", 0}};
        primitive["attributes"]["POSITION"] = positions;
        primitive["attributes"]["NORMAL"] =
            add_accessor(last_.normals, "VEC3", kGltfFloat, kGltfVertexBuffer);
        primitive["attributes"]["COLOR_0"] =
            add_accessor(last_.colours, "VEC3", kGltfFloat, kGltfVertexBuffer);
        primitive["indices"] =
            add_accessor(last_.corners, "SCALAR", kGltfUnsignedInt, kGltfIndexBuffer);
        root_["meshes"].push_back({{"name", name}, {"primitives", Json::array({primitive})}});
    }

    /// It shows from half a frame before its own, so that a player's rounding picks no neighbour.
    void end_last(int next_frame) {
        if (last_.corners.empty()) return;
        const std::string name = fmt::format("frame {:04}", first_frame_);
        add_mesh(name);
        const std::size_t node = root_["nodes"].size();
        root_["nodes"].push_back({{"name", name},
                                  {"mesh", root_["meshes"].size() - 1},
                                  {"scale", std::vector(3, first_frame_ == 0 ? 1 : 0)}});
        root_["nodes"][0]["children"].push_back(node);

        std::vector<float> times;
        std::vector<Eigen::Vector3f> scales;
        const auto add_key = [&](double frame, float scale) {
            times.push_back(static_cast<float>(std::max(0.0, frame * interval_)));
            scales.emplace_back(scale, scale, scale);
        };
        if (first_frame_ > 0) add_key(0.0, 0.0F);
        add_key(first_frame_ - 0.5, 1.0F);
        add_key(next_frame - 0.5, next_frame == total() ? 1.0F : 0.0F);
        const std::size_t input = add_accessor(times, "SCALAR", kGltfFloat);
        root_["accessors"][input]["min"] = {times.front()};
        root_["accessors"][input]["max"] = {times.back()};
        const std::size_t output = add_accessor(scales, "VEC3", kGltfFloat);
        Json& animation = root_["animations"][0];
        animation["name"] = "slice";
        animation["samplers"].push_back(
            {{"input", input}, {"output", output}, {"interpolation", "STEP"}});
        animation["channels"].push_back({{"sampler", animation["samplers"].size() - 1},
                                         {"target", {{"node", node}, {"path", "scale"}}}});
    }

    bool finish() override {
        end_last(total());
        if (buffer_.empty())
            throw Error({output_.string()}, "no body meets the slice in any of these steps");
        root_["buffers"].push_back({{"byteLength", buffer_.size()}});
        std::string text = root_.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto words = [](std::vector<std::size_t> values) {
            return std::string(bytes_of(std::vector<std::uint32_t>(values.begin(), values.end())));
        };
        file_.append("glTF" + words({2, 28 + text.size() + buffer_.size(), text.size()}) + "JSON" +
                     text + words({buffer_.size()}) + std::string("BIN\0", 4));
        file_.append(buffer_);
        file_.close();
        file_.publish();
        return true;
    }

    std::function<Still(int)> frame_;
    double interval_;
    std::filesystem::path output_;
    AtomicFile file_;
    PaintedSlice last_;
    int first_frame_ = 0;
    std::string buffer_;
    Json root_ = Json::parse(R"({
        "asset": {"version": "2.0", "generator": "Choron"},
        "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"name": "slice"}],
        "materials": [{"name": "slice", "doubleSided": true,
                       "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.4}}]})");
};

}  // namespace

std::unique_ptr<ExportJob> export_gltf(std::unique_ptr<FrameSource> frames, StepRange steps,
                                       const std::filesystem::path& output) {
    const std::shared_ptr<FrameSource> source = std::move(frames);
    const int last = steps[steps.count() - 1];
    const double interval =
        last > steps.from
            ? (source->time_of(last) - source->time_of(steps.from)) / (steps.count() - 1)
            : 1.0;
    return std::make_unique<GltfExport>(
        [source, steps](int i) { return source->still(source->time_of(steps[i])); }, steps.count(),
        interval, output);
}

std::unique_ptr<ExportJob> export_gltf(std::unique_ptr<FrameSource> frames, const Film& film,
                                       double fps, const std::filesystem::path& output) {
    const std::shared_ptr<FrameSource> source = std::move(frames);
    return std::make_unique<GltfExport>(
        [source, film, fps](int i) { return source->still(film, i / fps); },
        frame_count(film.duration() * fps, output), 1.0 / fps, output);
}

}  // namespace choron
