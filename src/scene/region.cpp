#include "scene/region.h"

#include <fmt/core.h>

#include "base/indices.h"
#include "bodies/caged.h"
#include "bodies/plasticity.h"
#include "geometry/box_tree.h"

namespace choron {
namespace {

void keep_near_surface(const Solid& solid, double depth, std::vector<int>& elements) {
    const SurfaceMesh& skin = solid.skin->rest;
    const BoxTree tree = BoxTree::over(skin.vertices, skin.elements);
    const double radius = depth + 1e-9 * solid.size;
    std::erase_if(elements, [&](int e) {
        const Vec4 centre = centroid(solid.mesh.vertices, solid.mesh.elements[e]);
        return !tree.any_within(centre, radius, [&](int i) {
            return distance_to(skin.vertices, skin.elements[i], centre) <= radius;
        });
    });
}

std::vector<int> elements_in(const RegionSpec& region, const Piece& piece) {
    const Solid& solid = piece.solid->finest();
    Points x = piece.solid->at_finest(piece.positions());
    region.frame.inverse().move(x);
    std::vector<int> elements;
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        Vec4 centre = Vec4::Zero();
        for (const int vertex : solid.corners(e)) centre += x.col(vertex);
        centre /= static_cast<double>(solid.corner_count);
        if (region.box && region.box->distance(centre) > 1e-9 * solid.size) continue;
        if (region.ball && (centre - region.ball->centre).norm() > region.ball->radius) continue;
        elements.push_back(e);
    }
    if (region.rind) keep_near_surface(solid, *region.rind, elements);
    return elements;
}

}  // namespace

void add_region(const RegionSpec& region, Body& body) {
    bool has_any = false;
    double cell_size = 0.0;
    for (Piece& piece : body.pieces) {
        cell_size = piece.solid->finest().cell_size;
        const std::vector<int> elements = elements_in(region, piece);
        if (elements.empty()) continue;
        auto solid = std::make_shared<Solid>(piece.solid->finest());
        solid->delta = {};
        for (const int e : elements)
            solid->tags[e].material = static_cast<int>(body.materials.size());
        const std::vector<int> same = indices(solid->mesh.vertex_count());
        const FragmentCages::Fragment fragment = piece.solid->detail
                                                     ? FragmentCages(piece, body).cage(solid, same)
                                                     : FragmentCages::Fragment{solid, same};
        piece.plastic = inherited_plastic(piece, *fragment.solid, fragment.sources);
        piece.solid = fragment.solid;
        has_any = true;
    }
    if (!has_any) {
        throw Error(
            region.place,
            fmt::format("this region holds the centre of no element; it is off the body, or "
                        "too thin for cells that are {:.3g} across",
                        cell_size));
    }
    body.materials.push_back(region.material);
}

}  // namespace choron
