#include "physics/body.h"

#include <utility>

#include "math/rotation.h"

namespace choron {

Solid::Solid(SolidMesh rest, double crease_angle)
    : mesh(std::move(rest)),
      shares(mesh.elements.size(), 1.0),
      material_indices(mesh.elements.size(), 0),
      surface(boundary(mesh)),
      skin(std::make_shared<Skin>(Skin{surface.at(mesh.vertices), crease_angle})),
      contact_points(surface.points),
      size(Box::around(mesh.vertices).size().norm()) {
    std::vector<bool> carries_surface(mesh.vertex_count());
    for (const Blend& point : surface.points) {
        for (const Blend::Term& term : point.terms) carries_surface[term.vertex] = true;
    }
    for (int vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        if (!carries_surface[vertex]) contact_points.push_back(Blend::of_vertex(vertex));
    }
}

Frame Pin::placement() const {
    return Frame::about(centre, exp_rotation(time_moved * spin), time_moved * velocity);
}

Eigen::VectorXd lumped_masses(const Solid& solid, const std::vector<Material>& materials) {
    Eigen::VectorXd masses = Eigen::VectorXd::Zero(solid.mesh.vertex_count());
    for (int e = 0; e < solid.mesh.element_count(); ++e) {
        const double mass = materials[solid.material_indices[e]].density * solid.volume_of(e);
        for (const int vertex : solid.mesh.elements[e]) masses[vertex] += mass / 5.0;
    }
    return masses;
}

}  // namespace choron
