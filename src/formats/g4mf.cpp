#include "formats/g4mf.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "formats/base64.h"
#include "formats/g4mf_document.h"
#include "formats/json.h"
#include "geometry/polytope.h"

namespace choron {
namespace {

using nlohmann::json;

/// The sign of the product of two of a geometric algebra's basis blades, each a set of axes.
int blade_sign(unsigned a, unsigned b) {
    int swaps = 0;
    for (a >>= 1U; a != 0; a >>= 1U) swaps += std::popcount(a & b);
    return swaps % 2 == 0 ? 1 : -1;
}

/// x -> R~ x R, for R = [scalar, xy, xz, yz, xw, yw, zw, xyzw].
Mat4 rotation_of_rotor(const Eigen::Matrix<double, 8, 1>& rotor) {
    constexpr std::array<unsigned, 8> kBlades{0, 3, 5, 6, 9, 10, 12, 15};
    Mat4 rotation = Mat4::Zero();
    for (unsigned axis = 0; axis < 4; ++axis) {
        for (int pair = 0; pair < 64; ++pair) {
            const unsigned left = kBlades[pair / 8];
            const unsigned right = kBlades[pair % 8];
            const unsigned middle = left ^ 1U << axis;
            if (!std::has_single_bit(middle ^ right)) continue;
            rotation(std::countr_zero(middle ^ right), axis) +=
                (std::popcount(left) == 2 ? -1 : 1) * blade_sign(left, 1U << axis) *
                blade_sign(middle, right) * rotor[pair / 8] * rotor[pair % 8];
        }
    }
    return rotation / rotor.squaredNorm();
}

/// A node's transform, in homogeneous coordinates.
Mat5 transform_of(const json& node) {
    const auto read = [&](const char* key, auto&& target) {
        const auto values = node.value(key, std::vector<double>());
        for (int i = 0; i < std::min<long>(target.size(), std::ssize(values)); ++i)
            target(i) = values[i];
        return values.size();
    };
    Eigen::Matrix<double, 8, 1> rotor = Eigen::Matrix<double, 8, 1>::Unit(0);
    read("rotor", rotor);
    Vec4 scale = Vec4::Ones();
    if (read("scale", scale) == 1) scale.setConstant(scale[0]);
    Mat4 basis = rotation_of_rotor(rotor) * scale.asDiagonal();
    read("basis", basis);

    Mat5 transform = Mat5::Identity();
    transform.topLeftCorner<4, 4>() = basis;
    read("position", transform.col(4).head<4>());
    return transform;
}

void check_nesting(int levels, const std::filesystem::path& path) {
    if (levels > 32) throw Error({path.string()}, "model instances are nested over 32 deep");
}

/// One file's meshes where its nodes put them, and the files that it instances. Instances are not
/// expanded until all sizes are known, since a few small files can stand for 2^n copies.
struct G4mfModel {
    /// Appends the meshes of this model and of its instances.
    void expand(const Mat5& transform, G4mfModel& whole) const {
        whole.add(vertices, elements, transform);
        for (const auto& [model, own] : instances) model->expand(transform * own, whole);
    }

    template <class Vertices>
    void add(const Vertices& more, std::span<const Tetrahedron> cells, const Mat5& transform) {
        const int first = static_cast<int>(vertices.size());
        const bool is_moved = !transform.isIdentity(0.0);  // an unmoved vertex keeps a -0
        for (const auto& x : more) {
            Vec4& placed = vertices.emplace_back(x);
            if (is_moved) placed = transform.topLeftCorner<4, 4>() * x + transform.col(4).head<4>();
        }
        for (Tetrahedron cell : cells) {
            for (int& vertex : cell) vertex += first;
            elements.push_back(cell);
        }
    }

    std::vector<Vec4> vertices;
    std::vector<Tetrahedron> elements;
    std::vector<std::pair<std::shared_ptr<const G4mfModel>, Mat5>> instances;
    std::size_t expanded_vertices = 0;
    std::size_t expanded_elements = 0;
    int levels = 0;  ///< of instances inside it
};

/// Reads each file once, however often it is instanced.
class G4mfModels {
public:
    using Model = std::shared_ptr<const G4mfModel>;

    Model of_file(const std::filesystem::path& path, int depth);
    Model of_bytes(std::string_view bytes, const std::filesystem::path& path, int depth);

private:
    std::map<std::filesystem::path, Model> files_;  ///< null while it is being read
    int count_ = 0;
};

class G4mfReader {
public:
    G4mfReader(G4mfDocument& document, G4mfModels& models, int depth)
        : document_(document), models_(models), depth_(depth) {}

    G4mfModel read() {
        const json& root = document_.root;
        if (root.contains("nodes") && !root["nodes"].empty()) add_nodes();
        const std::size_t meshes =
            model_.expanded_elements == 0 ? root.value("meshes", json::array()).size() : 0;
        for (std::size_t mesh = 0; mesh < meshes; ++mesh) add_mesh(mesh, Mat5::Identity());
        return std::move(model_);
    }

private:
    /// Node 0 is the root. In an instance, the instancing node's transform replaces its own.
    void add_nodes() {
        std::vector<std::pair<json, Mat5>> waiting{{0, Mat5::Identity()}};
        for (std::size_t next = 0; next < waiting.size(); ++next) {
            if (next == document_.root["nodes"].size())
                throw document_.error("the nodes do not form a tree");
            const json& node = document_.item("nodes", waiting[next].first);
            Mat5 transform = waiting[next].second;
            if (next > 0 || depth_ == 0) {
                transform *= transform_of(node);
                if (!node.value("visible", true)) continue;
            }
            const json& owner = node.contains("meshInstance") ? node["meshInstance"] : node;
            if (owner.contains("mesh")) add_mesh(owner["mesh"], transform);
            if (node.contains("modelInstance") || node.contains("model"))
                add_instance(node.value("modelInstance", node), waiting[next].first, transform);
            for (const json& child : node.value("children", json::array()))
                waiting.emplace_back(child, transform);
        }
    }

    /// Drafts of the format call the list "files" or "models".
    void add_instance(const json& instance, const json& node, const Mat5& transform) {
        for (const char* key : {"nodeOverrides", "nodeAdditionalChildren"}) {
            if (instance.value(key, json()).empty()) continue;
            throw document_.error(
                fmt::format(R"(node {} has "{}", which cannot be read; export it with the model )"
                            "made part of this file",
                            node.dump(), key));
        }
        const json& entry = instance.contains("file")
                                ? document_.item("files", instance["file"])
                                : document_.item("models", instance.at("model"));
        G4mfModels::Model& model = instanced_[&entry];
        if (!model) model = read_model(entry, node);
        if (model->expanded_elements == 0) return;
        model_.levels = std::max(model_.levels, model->levels + 1);
        check_nesting(model_.levels, document_.path());
        count(model->expanded_vertices, model->expanded_elements);
        model_.instances.emplace_back(model, transform);
    }

    G4mfModels::Model read_model(const json& entry, const json& node) {
        const std::string type = entry.value("mimeType", "model/g4");
        if (!type.starts_with("model/g4")) {
            throw document_.error(
                fmt::format("node {} instances a file of type {}, but only G4MF can be instanced",
                            node.dump(), quoted_word(type)));
        }
        const std::optional<std::filesystem::path> file = document_.file_of(entry);
        if (!file) return models_.of_bytes(document_.bytes_of(entry), document_.path(), depth_ + 1);
        if (std::error_code absent; !std::filesystem::is_regular_file(*file, absent)) {
            throw document_.error(fmt::format("node {} instances {}, but there is no such file",
                                              node.dump(), file->string()));
        }
        return models_.of_file(*file, depth_ + 1);
    }

    void add_mesh(const json& index, const Mat5& transform) {
        const json& mesh = document_.item("meshes", index);
        for (const json& surface : mesh.at("surfaces")) {
            const SurfaceMesh cells =
                read_surface(surface, surface.value("vertices", mesh.value("vertices", json())));
            count(cells.vertices.cols(), cells.elements.size());
            model_.add(cells.vertices.colwise(), cells.elements, transform);
        }
    }

    void count(std::size_t vertices, std::size_t elements) {
        model_.expanded_vertices += vertices;
        model_.expanded_elements += elements;
        if (std::max(model_.expanded_vertices, model_.expanded_elements) > kMaxElements)
            throw document_.error("the meshes have more than the limit of 5 million elements");
    }

    int checked(double index, std::string_view kind, std::size_t size) const {
        if (index >= 0.0 && index < static_cast<double>(size)) return static_cast<int>(index);
        throw document_.error(
            fmt::format("{} index {} is out of range: there are {}", kind, index, size));
    }

    /// Lists of indices, each after its length.
    std::vector<std::vector<int>> read_lists(const json& accessor, std::string_view kind,
                                             std::size_t size) {
        const std::vector<double> values = document_.numbers(accessor);
        std::vector<std::vector<int>> lists;
        for (std::size_t at = 0; at < values.size();) {
            const double length = values[at++];
            if (length < 3.0 || length > static_cast<double>(values.size() - at))
                throw document_.error(fmt::format("a list of {}s has the length {}", kind, length));
            for (int& index : lists.emplace_back(static_cast<std::size_t>(length)))
                index = checked(values[at++], kind, size);
        }
        return lists;
    }

    /// The vertices round a face that has these edges, in any order.
    std::vector<int> loop_of(std::vector<int> edges, const std::vector<int>& ends) const {
        const auto end = [&](int edge, std::size_t which) {
            return ends[2 * static_cast<std::size_t>(edge) + which];
        };
        std::vector<int> loop{end(edges.back(), 1)};
        while (edges.size() > 1) {
            const auto next = std::ranges::find_if(edges.begin(), edges.end() - 1, [&](int edge) {
                return end(edge, 0) == loop.back() || end(edge, 1) == loop.back();
            });
            if (next == edges.end() - 1) throw document_.error("a face's edges do not form a loop");
            loop.push_back(end(*next, end(*next, 0) == loop.back() ? 1 : 0));
            edges.erase(next);
        }
        return loop;
    }

    SurfaceMesh read_surface(const json& surface, const json& vertex_accessor) {
        const std::vector<double> coordinates = document_.numbers(vertex_accessor);
        const Points x = Points::Map(coordinates.data(), 4, std::ssize(coordinates) / 4);
        const auto read_vertices = [&](const json& accessor) {
            std::vector<int> indices;
            for (const double index : document_.numbers(accessor))
                indices.push_back(checked(index, "vertex", x.cols()));
            return indices;
        };
        if (const json cells = surface.value("simplexes", surface.value("cells", json()));
            !cells.is_null()) {
            const std::vector<int> all = read_vertices(cells);
            SurfaceMesh mesh{x};
            for (std::size_t i = 0; i + 3 < all.size(); i += 4)
                mesh.elements.push_back({all[i], all[i + 1], all[i + 2], all[i + 3]});
            return mesh;
        }
        const json geometry = surface.value("topology", surface).value("geometry", json::array());
        if (geometry.size() < 2) return {};
        const std::vector<int> ends = read_vertices(surface.at("edges"));
        Polytope polytope{x, read_lists(geometry[0], "edge", ends.size() / 2)};
        for (std::vector<int>& face : polytope.faces) face = loop_of(face, ends);
        polytope.cells = read_lists(geometry[1], "face", polytope.faces.size());
        return polytope.cells.empty() ? SurfaceMesh() : triangulate_cells(polytope);
    }

    G4mfDocument& document_;
    G4mfModels& models_;
    int depth_;  ///< how many instances this file is inside
    std::map<const json*, G4mfModels::Model> instanced_;
    G4mfModel model_;
};

G4mfModels::Model G4mfModels::of_file(const std::filesystem::path& path, int depth) {
    std::error_code told_by_the_read;
    const auto [entry, is_new] =
        files_.try_emplace(std::filesystem::canonical(path, told_by_the_read));
    if (is_new) entry->second = of_bytes(read_file(path), path, depth);
    if (!entry->second) throw Error({path.string()}, "the file holds an instance of itself");
    return entry->second;
}

G4mfModels::Model G4mfModels::of_bytes(std::string_view bytes, const std::filesystem::path& path,
                                       int depth) {
    check_nesting(depth, path);
    if (++count_ > 10'000) throw Error({path.string()}, "over 10,000 models are instanced");
    return with_json_errors(path, "G4MF", [&] {
        G4mfDocument document(bytes, path);
        return std::make_shared<G4mfModel>(G4mfReader(document, *this, depth).read());
    });
}

}  // namespace

SurfaceMesh read_g4mf(const std::filesystem::path& path) {
    G4mfModel whole;
    G4mfModels().of_file(path, 0)->expand(Mat5::Identity(), whole);
    if (whole.elements.empty())
        throw Error({path.string()},
                    "no mesh has cells: a wireframe or a physics shape is not a solid");
    SurfaceMesh mesh{to_points(whole.vertices), std::move(whole.elements)};
    if (!mesh.vertices.allFinite())
        throw Error({path.string()}, "a node's transform is not finite");
    return mesh;
}

std::string format_g4tf(const SurfaceMesh& boundary) {
    const auto bytes_of = [](const auto* data, std::size_t count) {
        return std::string(reinterpret_cast<const char*>(data), count * sizeof *data);
    };
    // Seen from outside, G4MF's cells wind the other way from ours.
    std::vector<Tetrahedron> cells = boundary.elements;
    for (Tetrahedron& cell : cells) reverse(cell);
    const std::string vertices = bytes_of(boundary.vertices.data(), boundary.vertices.size());
    const std::string indices = bytes_of(cells.data(), cells.size());
    const json root{
        {"asset", {{"dimension", 4}, {"generator", "Choron"}}},
        {"nodes", {{{"meshInstance", {{"mesh", 0}}}}}},
        {"meshes", {{{"vertices", 0}, {"surfaces", {{{"simplexes", 1}}}}}}},
        {"accessors",
         {{{"bufferView", 0}, {"componentType", "float64"}, {"vectorSize", 4}},
          {{"bufferView", 1}, {"componentType", "uint32"}, {"vectorSize", 4}}}},
        {"bufferViews",
         {{{"byteLength", vertices.size()}},
          {{"byteOffset", vertices.size()}, {"byteLength", indices.size()}}}},
        {"buffers",
         {{{"byteLength", vertices.size() + indices.size()},
           {"uri", std::string(G4mfDocument::kDataPrefix) + to_base64(vertices + indices)}}}},
    };
    return root.dump(1, '\t') + "\n";
}

}  // namespace choron
