#include "collision/mesh_pair.h"

#include <algorithm>

#include "bodies/tolerances.h"

namespace choron {
namespace {

/// The smaller of two lengths, unless that is a speck's.
double shared_length(double a, double b) {
    return std::max(std::min(a, b), 0.2 * std::max(a, b));
}

}  // namespace

MeshPair::MeshPair(ContactPair& its_contact, double its_time_step)
    : contact(its_contact),
      colliders{contact.first, contact.second},
      time_step(its_time_step),
      cached(contact.cache->contacts_with(contact.second->id)),
      size(shared(&Solid::size)),
      margin(kMeshMargin * shared(&Solid::contact_scale)) {
    if (is_sheet(0) || is_sheet(1)) thickness = kSheetThickness * margin;
    margin += thickness;
    place_meshes();
}

// The indenter has no solid.
double MeshPair::shared(double Solid::* length) const {
    const double own = contact.first->shape->solid().*length;
    const CollisionShape* other = contact.second->shape;
    return other == nullptr ? own : shared_length(own, other->solid().*length);
}

void MeshPair::place_meshes() {
    const auto size_of = [&](int side) -> std::size_t {
        const Collider& own = *colliders[side];
        return own.type == Collider::kBall ? 0 : own.shape->mesh().tetrahedra.size();
    };
    const int larger = size_of(1) > size_of(0) || contact.first->type == Collider::kBall ? 1 : 0;
    if (surface(larger) == nullptr) {
        const Collider& host = *colliders[larger];
        frame = {host.rotation, host.centre - host.rotation * host.shape->hull().centre};
        frame_turn = time_step * host.spin;
        frame_shift = host.shift - frame_turn * host.centre;
        meshes[larger] = &host.shape->at_rest();
    } else {
        meshes[larger] = &surface(larger)->swept();
    }

    const int smaller = 1 - larger;
    const Collider& guest = *colliders[smaller];
    if (guest.type == Collider::kBall) return;
    if (guest.surface != nullptr && surface(larger) != nullptr) {
        meshes[smaller] = &guest.surface->swept();
        return;
    }
    SweptMesh& placed = placed_.emplace(
        guest.surface != nullptr ? guest.surface->seen_from(frame, frame_turn, frame_shift)
                                 : rigid_mesh(guest));
    placed.refit();
    meshes[smaller] = &placed;
}

SweptMesh MeshPair::rigid_mesh(const Collider& own) const {
    const CollisionMesh& mesh = own.shape->mesh();
    const Points arms = own.rotation * (mesh.rest.colwise() - own.shape->hull().centre);
    SweptMesh swept(mesh, arms.colwise() + own.centre,
                    (time_step * own.spin * arms).colwise() + own.shift, own.rotation);
    swept.change_frame(frame, frame_turn, frame_shift);
    return swept;
}

}  // namespace choron
