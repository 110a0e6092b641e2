#pragma once

#include <array>
#include <optional>
#include <span>

#include "collision/contact_pair.h"
#include "collision/mesh_search.h"

namespace choron {

/// A pair that has a mesh, set up for one search. That is made in the rest frame of the larger
/// mesh, if it is rigid, so that only the smaller one has to be moved and refitted.
class MeshPair {
public:
    MeshPair(ContactPair& its_contact, double its_time_step);
    MeshPair(const MeshPair&) = delete;
    MeshPair& operator=(const MeshPair&) = delete;

    bool is_self() const { return contact.first == contact.second; }
    bool has_ball() const { return meshes[0] == nullptr || meshes[1] == nullptr; }
    bool is_sheet(int side) const { return colliders[side]->type == Collider::kSheet; }
    SoftSurface* surface(int side) const { return colliders[side]->surface; }

    /// A normal of the pair, as one of a side's search; and back.
    Vec4 to_search(const Vec4& normal, int side) const {
        return (side == 0 ? 1.0 : -1.0) * (frame.rotation.transpose() * normal);
    }
    Vec4 to_pair(const Vec4& normal, int side) const {
        return (side == 0 ? 1.0 : -1.0) * (frame.rotation * normal);
    }

    ContactPair& contact;
    std::array<const Collider*, 2> colliders;
    double time_step;
    std::span<const CachedContact> cached;
    double size;             ///< of the smaller solid, unless that is a speck
    double margin;           ///< surfaces that stay further apart have no proximity
    double thickness = 0.0;  ///< the gap that a sheet keeps

    Frame frame;  ///< of the search; its point x goes by frame_turn x + frame_shift in the step
    Mat4 frame_turn = Mat4::Zero();
    Vec4 frame_shift = Vec4::Zero();
    std::array<const SweptMesh*, 2> meshes{};  ///< null for a ball

private:
    double shared(double Solid::* length) const;
    void place_meshes();
    SweptMesh rigid_mesh(const Collider& own) const;

    std::optional<SweptMesh> placed_;
};

struct Proximities {
    std::vector<Proximity> all;          ///< each with its `side` set
    std::optional<double> hull_overlap;  ///< if that is the pair's true one
};

/// Chooses the searches that the pair needs in this step, and makes them.
Proximities find_proximities(const MeshPair& pair);

}  // namespace choron
