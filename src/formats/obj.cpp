// Wavefront OBJ. Only `v` and `f` matter. Vertices count from 1, or backwards from -1.

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"
#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

/// Of `v`, `v/vt`, `v//vn` or `v/vt/vn`.
int read_obj_corner(Lines& lines, long long vertices) {
    const std::string_view word = lines.word();
    const std::string_view digits = word.substr(0, word.find('/'));
    long long index = 0;
    if (const auto [end, code] = std::from_chars(digits.begin(), digits.end(), index);
        code != std::errc() || end != digits.end()) {
        throw lines.error(fmt::format("expected a vertex index, but found {}", quoted_word(word)));
    }
    const bool is_relative = index < 0 && index >= -vertices;
    return lines.checked_index(is_relative ? vertices + 1 + index : index, "vertex", vertices, 1);
}

std::vector<int> read_obj_face(Lines& lines, long long vertices) {
    std::vector<int> corners;
    while (lines.has_word()) {
        if (lines.peek() == "\\") {
            lines.next();
        } else {
            corners.push_back(read_obj_corner(lines, vertices));
        }
    }
    if (corners.size() >= 3) return corners;
    throw lines.error(fmt::format("this face has fewer than three corners{}",
                                  lines.unread().empty() ? ": the file is cut off" : ""));
}

}  // namespace

ModelFile read_obj(Lines lines) {
    ModelFile model;
    while (lines.next()) {
        const std::string keyword = lines.keyword();
        if (keyword == "v") model.vertices.push_back(Numbers{lines}.point());
        if (keyword == "f")
            model.polygons.push_back(read_obj_face(lines, std::ssize(model.vertices)));
    }
    if (model.vertices.empty())
        throw Error({lines.place().file, 1},
                    R"(no line starts with "v", so this is not an OBJ file)");
    return model;
}

}  // namespace choron
