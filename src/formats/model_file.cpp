#include "formats/model_file.h"

#include <fmt/core.h>

namespace choron {

void ModelFile::add_cell(int dimension, std::size_t corners, std::span<const int> nodes,
                         const Lines& lines) {
    if (dimension == 3 && corners != 4) {
        throw lines.error(
            "the mesh has hexahedra, prisms or pyramids; only tetrahedra can be read, so export it "
            "with those, or as a surface");
    }
    if (nodes.size() < corners) {
        throw lines.error(
            fmt::format("an element with {} corners lists {} vertices", corners, nodes.size()));
    }
    if (dimension == 3) tetrahedra.push_back({nodes[0], nodes[1], nodes[2], nodes[3]});
    if (dimension == 2) polygons.emplace_back(nodes.begin(), nodes.first(corners).end());
}

void VertexNumbers::add(long long number, const Lines& lines) {
    if (!indices_.try_emplace(number, indices_.size()).second)
        throw lines.error(fmt::format("there are two vertices with the number {}", number));
}

int VertexNumbers::index_of(long long number, const Lines& lines) const {
    if (const auto found = indices_.find(number); found != indices_.end()) return found->second;
    throw lines.error(fmt::format("vertex index {} is out of range: none of the {} has that number",
                                  number, indices_.size()));
}

}  // namespace choron
