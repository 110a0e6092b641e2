// Medit's .mesh, as text: keywords, each with a count and rows that end in a label.

#include <algorithm>
#include <array>

#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

struct MeditCells {
    std::string_view keyword;
    int dimension;
    std::size_t corners;
    std::size_t nodes;
};

constexpr std::array<MeditCells, 8> kMeditCells{{
    {"triangles", 2, 3, 3},
    {"quadrilaterals", 2, 4, 4},
    {"tetrahedra", 3, 4, 4},
    {"tetrahedrap2", 3, 4, 10},
    {"pyramids", 3, 5, 5},
    {"prisms", 3, 6, 6},
    {"pentahedra", 3, 6, 6},
    {"hexahedra", 3, 8, 8},
}};

void read_medit_cells(Lines& lines, const MeditCells& kind, ModelFile& model) {
    std::vector<int> nodes(kind.nodes);
    for (long long left = lines.count("the number of elements"); left > 0; --left) {
        for (int& node : nodes) {
            node = lines.checked_index(lines.integer("a vertex index"), "vertex",
                                       std::ssize(model.vertices), 1);
        }
        lines.real("a label");
        model.add_cell(kind.dimension, kind.corners, nodes, lines.place());
    }
}

}  // namespace

ModelFile read_medit(Lines lines) {
    ModelFile model;
    bool is_medit = false;
    lines.flows = true;
    for (std::string word = lines.keyword(); !word.empty(); word = lines.keyword()) {
        is_medit |= word == "meshversionformatted";
        if (!is_medit) continue;
        if (word == "dimension" && lines.integer("a dimension") != 3)
            throw lines.error("only a mesh of dimension 3 can be read");
        for (long long left = word == "vertices" ? lines.count("the number of vertices") : 0;
             left > 0; --left) {
            model.vertices.push_back(Numbers{lines}.point());
            lines.real("a label");
        }
        const auto* kind = std::ranges::find(kMeditCells, word, &MeditCells::keyword);
        if (kind != kMeditCells.end()) read_medit_cells(lines, *kind, model);
    }
    if (is_medit) return model;
    throw Error({lines.place().file, 1},
                R"(no line says "MeshVersionFormatted", so this is not a Medit file; the .mesh )"
                "files of MFEM and Unity cannot be read");
}

}  // namespace choron
