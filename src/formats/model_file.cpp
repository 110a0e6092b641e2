#include "formats/model_file.h"

#include <fmt/core.h>

#include <algorithm>

namespace choron {

// A solid is coned from its lowest-numbered vertex, and each face is fanned from its own. So
// neighbours agree on their diagonals (Dompierre et al. 1999).
void ModelFile::add_cell(int dimension, std::size_t corners, std::span<const int> nodes,
                         const Place& place) {
    if (nodes.size() < corners)
        throw Error(place, fmt::format("an element with {} corners lists {} vertices", corners,
                                       nodes.size()));
    if (dimension == 2) polygons.emplace_back(nodes.begin(), nodes.first(corners).end());
    if (dimension != 3) return;
    if (corners == 4) return tetrahedra.push_back({nodes[0], nodes[1], nodes[2], nodes[3]});

    using Faces = std::vector<std::vector<int>>;
    static const Faces pyramid{{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    static const Faces wedge{{0, 2, 1}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}};
    static const Faces hexahedron{{0, 3, 2, 1}, {4, 5, 6, 7}, {0, 1, 5, 4},
                                  {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
    const int apex = std::ranges::min(nodes.first(corners));
    for (std::vector<int> face : corners == 5 ? pyramid : (corners == 6 ? wedge : hexahedron)) {
        for (int& corner : face) corner = nodes[corner];
        std::ranges::rotate(face, std::ranges::min_element(face));
        for (std::size_t i = 2; i < face.size() && face[0] != apex; ++i)
            tetrahedra.push_back({apex, face[0], face[i - 1], face[i]});
    }
}

void ModelFile::colour_by_vertex(std::span<const Swatch> of_vertices) {
    for (const std::vector<int>& polygon : polygons) {
        for (const int vertex : polygon) swatches.push_back(of_vertices[vertex]);
    }
}

std::optional<Eigen::Array3f> read_tint(Lines& lines) {
    const std::vector<float> numbers = lines.trailing_numbers();
    if (numbers.size() != 3 && numbers.size() != 4) return std::nullopt;
    const Eigen::Array3f tint(numbers.data());
    return tint / (tint.maxCoeff() > 1.0F ? 255.0F : 1.0F);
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
