#include "physics/body.h"

#include <algorithm>
#include <utility>

#include "math/rotation.h"
#include "physics/contact/hull.h"

namespace choron {
namespace {

double contact_scale_of(const Solid& solid) {
    if (solid.is_sheet()) return solid.cell_size;
    return std::min(solid.cell_size, 2.0 * solid.rest_volume / volume(solid.skin->rest));
}

}  // namespace

Solid::Solid(Matter matter, double crease_angle)
    : Matter(std::move(matter)),
      rest_volume(volume()),
      size(Box::around(mesh.vertices).size().norm()) {
    Skin at_rest{
        .rest = surface.at(mesh.vertices), .crease_angle = crease_angle, .is_sheet = is_sheet()};
    at_rest.cuts.resize(surface.sources.size());
    std::ranges::transform(surface.sources, at_rest.cuts.begin(), &Surface::Source::cut);
    skin = std::make_shared<Skin>(std::move(at_rest));
    contact_scale = contact_scale_of(*this);

    std::vector<bool> is_inner(mesh.vertex_count(), true);
    for (int i = 0; i < surface.points.size(); ++i) {
        if (const auto terms = surface.points[i].terms; terms.size() == 1)
            is_inner[terms[0].vertex] = false;
    }
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (is_inner[vertex] && is_inside(vertex)) inner_points.add_vertex(vertex);
    }
}

Solid::Solid(Matter cage, Detail fine)
    : Matter(std::move(cage)),
      detail(std::make_shared<Detail>(std::move(fine))),
      skin(finest().skin),
      rest_volume(finest().rest_volume),
      size(finest().size),
      contact_scale(contact_scale_of(*this)) {
    surface = carried(finest().surface, detail->riders);
}

Box Solid::bounds(const Points& x) const {
    Box box;
    for (int i = 0; i < contact_point_count(); ++i) box.add(contact_point(i).at(x));
    return box;
}

const Hull& Solid::hull() const {
    std::call_once(lazy_->is_made, [&] { lazy_->hull = std::make_shared<Hull>(*this); });
    return *lazy_->hull;
}

std::vector<bool> Piece::pinned_flags() const {
    std::vector<bool> flags(x.cols());
    for (const PinnedVertex& held : pinned) flags[held.vertex] = true;
    return flags;
}

bool Piece::touches_itself(BodyId its_body) const {
    return std::ranges::count(touches, Touch::Other{its_body, id}, &Touch::other) > 0;
}

Frame Pin::placement() const {
    return Frame::about(centre, exp_rotation(time_moved * spin), time_moved * velocity);
}

Eigen::VectorXd lumped_masses(const Solid& solid, const std::vector<Material>& materials) {
    Eigen::VectorXd masses = Eigen::VectorXd::Zero(solid.mesh.vertex_count());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const Vec5 own = corner_masses(solid, materials, e);
        for (int i = 0; i < 5; ++i) masses[solid.mesh.elements[e][i]] += own[i];
    }
    return masses;
}

}  // namespace choron
