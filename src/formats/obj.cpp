// Wavefront OBJ, with the colours of its materials. Vertices count from 1, or backwards from -1.

#include <fmt/core.h>

#include <charconv>
#include <map>

#include "base/files.h"
#include "base/text.h"
#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

std::optional<long long> whole_number(std::string_view digits) {
    long long number = 0;
    const auto [end, code] = std::from_chars(digits.begin(), digits.end(), number);
    return code == std::errc() && end == digits.end() ? std::optional(number) : std::nullopt;
}

class ObjReader {
public:
    explicit ObjReader(Lines& lines) : lines_(lines) {}

    ModelFile read() && {
        while (lines_.next()) {
            const std::string keyword = lines_.keyword();
            if (keyword == "v") read_vertex();
            if (keyword == "vt") read_uv();
            if (keyword == "f") read_face();
            if (keyword == "mtllib") read_library(lines_.name());
            if (keyword == "usemtl") use_material(lines_.name());
        }
        if (model_.vertices.empty())
            throw Error({lines_.place().file, 1},
                        R"(no line starts with "v", so this is not an OBJ file)");
        return std::move(model_);
    }

private:
    struct ObjMaterial {
        Swatch swatch;
        std::string picture;  ///< the name of its texture, which is read only if it is used
    };

    void read_vertex() {
        model_.vertices.push_back(Numbers{lines_}.point());
        tints_.push_back(read_tint(lines_));
    }

    void read_uv() {
        const std::vector<float> numbers = lines_.trailing_numbers();
        uvs_.emplace_back(numbers.empty() ? 0.0F : numbers[0],
                          numbers.size() < 2 ? 0.0F : numbers[1]);
    }

    /// Of `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    int read_corner() {
        const std::string_view word = lines_.word();
        const std::size_t slash = std::min(word.find('/'), word.size());
        const std::optional<long long> index = whole_number(word.substr(0, slash));
        if (!index)
            throw lines_.error(
                fmt::format("expected a vertex index, but found {}", quoted_word(word)));
        const long long count = std::ssize(model_.vertices);
        const int vertex = lines_.checked_index(
            *index < 0 && *index >= -count ? count + 1 + *index : *index, "vertex", count, 1);

        Swatch& swatch = model_.swatches.emplace_back(material_);
        swatch.tint = tints_[vertex].value_or(swatch.tint);
        const std::string_view rest = word.substr(std::min(slash + 1, word.size()));
        const long long given = whole_number(rest.substr(0, rest.find('/'))).value_or(0);
        if (const long long uv = given < 0 ? std::ssize(uvs_) + given : given - 1;
            uv >= 0 && uv < std::ssize(uvs_))
            swatch.uv = uvs_[uv];
        return vertex;
    }

    void read_face() {
        std::vector<int>& corners = model_.polygons.emplace_back();
        while (lines_.has_word()) {
            if (lines_.peek() == "\\") {
                lines_.next();
            } else {
                corners.push_back(read_corner());
            }
        }
        if (corners.size() >= 3) return;
        throw lines_.error(fmt::format("this face has fewer than three corners{}",
                                       lines_.unread().empty() ? ": the file is cut off" : ""));
    }

    /// Models often travel without one.
    void read_library(const std::string& name) {
        const std::filesystem::path path =
            std::filesystem::path(lines_.place().file).parent_path() / name;
        if (std::error_code absent;
            ending_of(path) != ".mtl" || !std::filesystem::is_regular_file(path, absent))
            return;
        const std::string text = read_file(path);
        ObjMaterial* material = &materials_[""];
        for (Lines lines(text, path.string()); lines.next();) {
            const std::string keyword = lines.keyword();
            if (keyword == "newmtl") material = &materials_[lines.name()];
            if (keyword == "kd")
                material->swatch.tint = read_tint(lines).value_or(material->swatch.tint);
            if (keyword != "map_kd") continue;
            material->picture = lines.name();
            if (material->picture.starts_with('-'))
                material->picture.erase(0, material->picture.rfind(' ') + 1);  // its options
        }
    }

    void use_material(const std::string& name) {
        auto& [swatch, picture] = materials_[name];
        if (!picture.empty()) {
            const auto [entry, is_new] = textures_.try_emplace(picture, model_.textures.size());
            if (is_new)
                model_.textures.push_back(Texture2D::named_in(lines_.place().file, picture));
            swatch = {.tint = Eigen::Array3f::Ones(), .texture = entry->second};
        }
        material_ = swatch;
    }

    Lines& lines_;
    ModelFile model_;
    std::vector<std::optional<Eigen::Array3f>> tints_;
    std::vector<Eigen::Vector2f> uvs_;
    std::map<std::string, ObjMaterial> materials_;
    std::map<std::string, int> textures_;
    Swatch material_;
};

}  // namespace

ModelFile read_obj(Lines lines) {
    return ObjReader(lines).read();
}

}  // namespace choron
