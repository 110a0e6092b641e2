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
    std::optional<std::size_t> axis;  ///< if it is a coordinate of a vertex
    bool is_corners = false;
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
}

std::vector<PlyElement> read_ply_header(Numbers& numbers) {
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
        }
    }
    throw lines.error(R"(the file is cut off before "end_header")");
}

void read_ply_row(const Numbers& numbers, const PlyElement& element, long long vertices,
                  ModelFile& model) {
    if (element.name == "vertex") model.vertices.emplace_back(Vec4::Zero());
    for (const PlyProperty& property : element.properties) {
        const long long length =
            property.length ? numbers.count(*property.length, "the length of a list") : 1;
        if (property.is_corners) model.polygons.emplace_back();
        for (long long i = 0; i < length; ++i) {
            if (const auto axis = property.axis) {
                model.vertices.back()[static_cast<int>(*axis)] = numbers.coordinate(property.type);
            } else if (property.is_corners) {
                model.polygons.back().push_back(numbers.lines.checked_index(
                    numbers.integer(property.type, "a vertex index"), "vertex", vertices));
            } else {
                numbers.skip(property.type);
            }
        }
    }
}

}  // namespace

ModelFile read_ply(Lines lines) {
    Numbers numbers{lines};
    const std::vector<PlyElement> elements = read_ply_header(numbers);
    const auto vertices = std::ranges::find(elements, "vertex", &PlyElement::name);
    if (vertices == elements.end()) throw lines.error(R"(the header has no "element vertex")");

    ModelFile model;
    lines.flows = true;
    for (const PlyElement& element : elements) {
        for (long long row = 0; row < element.count && !element.properties.empty(); ++row)
            read_ply_row(numbers, element, vertices->count, model);
    }
    if (std::ssize(model.vertices) < vertices->count)
        throw lines.error("the vertices have no coordinates");
    return model;
}

}  // namespace choron
