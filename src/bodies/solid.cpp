#include "bodies/solid.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

namespace choron {
namespace {

double contact_scale_of(const Solid& solid) {
    if (solid.is_sheet()) return solid.cell_size;
    return std::min(solid.cell_size, 2.0 * solid.rest_volume / solid.rest_area);
}

/// The ball whose volume it has, if it is smooth and its points lie on one sphere.
std::optional<Ball> ball_of(const Solid& solid) {
    const Points& x = solid.skin->rest.vertices;
    if (solid.is_sheet() || solid.skin->crease_angle <= radians(45.0) || x.cols() == 0)
        return std::nullopt;
    const Vec4 centre = solid.rest_bounds.centre();
    const Eigen::VectorXd radii = (x.colwise() - centre).colwise().norm();
    const double radius = std::pow(2.0 * solid.rest_volume / std::pow(std::numbers::pi, 2), 0.25);
    if (radii.minCoeff() < 0.9999 * radii.maxCoeff() || radius < 0.8 * radii[0])
        return std::nullopt;
    return Ball{centre, radius};
}

}  // namespace

Solid::Solid(CutMesh cut_mesh, double crease_angle)
    : CutMesh(std::move(cut_mesh)),
      rest_volume(volume()),
      size(Box::around(mesh.vertices).size().norm()) {
    Skin at_rest{
        .rest = surface.at(mesh.vertices), .crease_angle = crease_angle, .is_sheet = is_sheet()};
    at_rest.cuts.resize(surface.sources.size());
    std::ranges::transform(surface.sources, at_rest.cuts.begin(), &Surface::Source::cut);
    skin = std::make_shared<Skin>(std::move(at_rest));
    rest_area = choron::volume(skin->rest);
    contact_scale = contact_scale_of(*this);
    rest_bounds = Box::around(skin->rest.vertices);
    ball = ball_of(*this);

    std::vector<bool> is_inner(mesh.vertex_count(), true);
    for (int i = 0; i < surface.points.size(); ++i) {
        if (const auto terms = surface.points[i].terms; terms.size() == 1)
            is_inner[terms[0].vertex] = false;
    }
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (is_inner[vertex] && is_inside(vertex)) inner_points.add_vertex(vertex);
    }
}

Solid::Solid(CutMesh cage, Detail fine)
    : CutMesh(std::move(cage)),
      detail(std::make_shared<Detail>(std::move(fine))),
      skin(finest().skin),
      rest_volume(finest().rest_volume),
      rest_area(finest().rest_area),
      size(finest().size),
      contact_scale(contact_scale_of(*this)),
      rest_bounds(finest().rest_bounds),
      ball(finest().ball) {
    surface = in_cage(finest().surface, detail->embedding);
    for (int i = 0; i < surface.points.size() && is_affine(); ++i) {
        double sum = 0.0;
        for (const VertexWeight& term : surface.points[i].terms) sum += std::abs(term.weight);
        leverage = std::max(leverage, sum);
    }
}

Box Solid::loose_bounds(const Points& x) const {
    const Box box = Box::around(x);
    const Vec4 overhang = (leverage - 1.0) / 2.0 * box.size();
    return {box.min - overhang, box.max + overhang};
}

Box Solid::bounds(const Points& x) const {
    Box box;
    for (int i = 0; i < contact_point_count(); ++i) box.add(contact_point(i).at(x));
    return box;
}

}  // namespace choron
