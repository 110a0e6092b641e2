// STL, as text or binary. A binary file may start with "solid" too, so its size decides.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

constexpr std::size_t kStlHeader = 80;
constexpr std::size_t kStlFacet = 50;

ModelFile read_text_stl(Lines lines) {
    ModelFile model;
    std::vector<int> corners;
    std::string last;
    lines.flows = true;
    for (std::string word = lines.keyword(); !word.empty(); word = lines.keyword()) {
        if (word == "vertex") {
            corners.push_back(static_cast<int>(model.vertices.size()));
            model.vertices.push_back(Numbers{lines}.point());
        } else if (word == "endloop") {
            model.add_cell(2, std::max<std::size_t>(corners.size(), 3), corners, lines.place());
            corners.clear();
        } else if (word == "solid" || word == "endsolid") {
            while (lines.has_word() && lowercase(lines.peek()) != "facet")
                lines.word();  // its name
        }
        last = word;
    }
    if (model.vertices.empty())
        throw Error({lines.place().file, 1}, "the text has no facets, so this is not an STL file");
    if (last != "endsolid" && last != "endfacet")
        throw lines.error(R"(the file is cut off before "endsolid")");
    return model;
}

}  // namespace

ModelFile read_stl(std::string_view bytes, const std::string& file) {
    Lines lines(bytes, file);
    if (bytes.size() < kStlHeader + 4) return read_text_stl(lines);
    const auto facets = static_cast<std::size_t>(decode(bytes.substr(kStlHeader), kUint32));
    const std::size_t size = kStlHeader + 4 + kStlFacet * facets;
    const bool is_text = bytes.substr(0, 400).find('\0') == std::string_view::npos;
    if (size != bytes.size() && is_text) return read_text_stl(lines);
    if (size > bytes.size()) {
        throw Error({file},
                    fmt::format("the header gives {} triangles, which need {} bytes, but the "
                                "file has {}: it is cut off, or not an STL file",
                                facets, size, bytes.size()));
    }

    ModelFile model;
    const Numbers numbers{lines, Encoding::kLittleEndian};
    lines.bytes(lines.unread().size() - (bytes.size() - kStlHeader - 4));
    for (int first = 0; model.polygons.size() < facets; first += 3) {
        lines.bytes(12);  // the normal
        for (int i = 0; i < 3; ++i) model.vertices.push_back(numbers.point(kFloat32));
        model.polygons.push_back({first, first + 1, first + 2});
        lines.bytes(2);
    }
    return model;
}

}  // namespace choron
