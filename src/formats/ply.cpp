// PLY, as text or binary. Its header lists *elements*, such as vertices, and their properties.

#include <fmt/core.h>

#include <array>
#include <optional>

#include "base/text.h"
#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

struct PlyProperty {
    std::optional<NumberType> length;  ///< if it is a list
    NumberType type{};
    std::optional<std::size_t> axis;     ///< if it is a coordinate of a vertex
    std::optional<std::size_t> channel;  ///< red, green, blue, and a texture's u and v
    bool is_corners = false;
    bool is_uvs = false;
};

struct PlyElement {
    std::string name;
    long long count;
    std::vector<PlyProperty> properties;
};

void read_ply_property(Lines& lines, PlyElement& element) {
    PlyProperty& property = element.properties.emplace_back();
    std::string type = lines.keyword();
    if (type == "list") {
        property.length = NumberType::named(lines.keyword(), lines.place());
        type = lines.keyword();
    }
    property.type = NumberType::named(type, lines.place());
    const std::string name = lines.keyword();
    constexpr std::array<std::string_view, 3> kAxes{"x", "y", "z"};
    if (element.name == "vertex") property.axis = find_name(name, kAxes);
    property.is_corners = element.name == "face" && name.starts_with("vertex_ind");
    property.is_uvs = element.name == "face" && name == "texcoord";
    constexpr std::array<std::string_view, 10> kChannels{
        "red",         "green",         "blue",         "s",         "t",
        "diffuse_red", "diffuse_green", "diffuse_blue", "texture_u", "texture_v"};
    if (const auto channel = find_name(name, kChannels)) property.channel = *channel % 5;
}

std::vector<PlyElement> read_ply_header(Numbers& numbers, ModelFile& model) {
    Lines& lines = numbers.lines;
    while (lines.keyword() != "ply") {
        if (!lines.next())
            throw Error({lines.place().file, 1},
                        R"(no line says "ply", so this is not a PLY file)");
    }
    std::vector<PlyElement> elements;
    while (lines.next()) {
        const std::string keyword = lines.keyword();
        if (keyword == "end_header") return elements;
        if (keyword == "format") {
            constexpr std::array<std::string_view, 3> kFormats{"ascii", "binary_little_endian",
                                                               "binary_big_endian"};
            const std::string_view name = lines.word();
            const auto format = find_name(name, kFormats);
            if (!format) throw lines.error(unknown_name("format", name, kFormats));
            numbers.encoding = static_cast<Encoding>(*format);
        } else if (keyword == "element") {
            const std::string name = lines.keyword();
            elements.push_back({name, lines.count("the count of " + quoted_word(name))});
        } else if (keyword == "property" && !elements.empty()) {
            read_ply_property(lines, elements.back());
        } else if (keyword == "comment" && lines.keyword() == "texturefile" &&
                   model.textures.empty()) {
            model.textures.push_back(Texture2D::named_in(lines.place().file, lines.name()));
        }
    }
    throw lines.error(R"(the file is cut off before "end_header")");
}

/// What one vertex or face says.
struct PlyRow {
    Vec4 position = Vec4::Zero();
    std::vector<int> corners;
    Swatch swatch;
    std::vector<float> uvs;
};

void read_ply_value(const Numbers& numbers, const PlyProperty& property, long long vertices,
                    PlyRow& row) {
    if (property.axis) {
        row.position[static_cast<int>(*property.axis)] = numbers.coordinate(property.type);
    } else if (property.is_corners) {
        row.corners.push_back(numbers.lines.checked_index(
            numbers.integer(property.type, "a vertex index"), "vertex", vertices));
    } else if (property.is_uvs) {
        row.uvs.push_back(numbers.any(property.type));
    } else if (const int channel = static_cast<int>(property.channel.value_or(5)); channel < 3) {
        const bool is_float = property.type.kind == NumberType::Kind::kFloat;
        row.swatch.tint[channel] =
            numbers.any(property.type) /
            (is_float ? 1.0F : (property.type.size == 2 ? 65535.0F : 255.0F));
    } else if (channel < 5) {
        row.swatch.uv[channel - 3] = numbers.any(property.type);
    } else {
        numbers.any(property.type);
    }
}

PlyRow read_ply_row(const Numbers& numbers, const PlyElement& element, long long vertices) {
    PlyRow row;
    for (const PlyProperty& property : element.properties) {
        const long long length =
            property.length ? numbers.count(*property.length, "the length of a list") : 1;
        for (long long i = 0; i < length; ++i) read_ply_value(numbers, property, vertices, row);
    }
    return row;
}

/// A texture comes before the vertices' colours, and those before the face's.
void add_ply_face(PlyRow row, std::span<const Swatch> of_vertices, ModelFile& model) {
    for (std::size_t i = 0; i < row.corners.size(); ++i) {
        Swatch& swatch = model.swatches.emplace_back(
            row.corners[i] < std::ssize(of_vertices) ? of_vertices[row.corners[i]] : Swatch());
        if ((swatch.tint == Swatch::kUnpainted).all()) swatch.tint = row.swatch.tint;
        if (2 * i + 1 < row.uvs.size()) swatch.uv = {row.uvs[2 * i], row.uvs[2 * i + 1]};
        if (!model.textures.empty() && model.textures[0].width > 1)
            swatch = {Eigen::Array3f::Ones(), swatch.uv, 0};
    }
    model.polygons.push_back(std::move(row.corners));
}

}  // namespace

ModelFile read_ply(Lines lines) {
    Numbers numbers{lines};
    ModelFile model;
    const std::vector<PlyElement> elements = read_ply_header(numbers, model);
    const auto vertices = std::ranges::find(elements, "vertex", &PlyElement::name);
    if (vertices == elements.end()) throw lines.error(R"(the header has no "element vertex")");

    std::vector<Swatch> of_vertices;
    lines.flows = true;
    for (const PlyElement& element : elements) {
        for (long long i = 0; i < element.count && !element.properties.empty(); ++i) {
            PlyRow row = read_ply_row(numbers, element, vertices->count);
            if (element.name == "vertex") {
                model.vertices.push_back(row.position);
                of_vertices.push_back(row.swatch);
            } else if (!row.corners.empty()) {
                add_ply_face(std::move(row), of_vertices, model);
            }
        }
    }
    if (std::ssize(model.vertices) < vertices->count)
        throw lines.error("the vertices have no coordinates");
    return model;
}

}  // namespace choron
