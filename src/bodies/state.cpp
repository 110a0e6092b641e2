#include "bodies/state.h"

#include <algorithm>
#include <cstddef>
#include <span>

namespace choron {
namespace {

/// The 64-bit FNV-1a hash, which unlike std::hash is the same in every build.
class Fnv1a {
public:
    template <class Array>
    void add(const Array& array) {
        for (const std::byte byte : std::as_bytes(std::span(array.data(), array.size()))) {
            value = (value ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3U;
        }
    }

    std::uint64_t value = 0xcbf29ce484222325U;
};

}  // namespace

const Body* State::find_body(BodyId id) const {
    const auto body = std::ranges::lower_bound(bodies, id, {}, &Body::id);
    return body == bodies.end() || body->id != id ? nullptr : &*body;
}

std::uint64_t State::hash() const {
    Fnv1a hash;
    for (const Body& body : bodies) {
        for (const Piece& piece : body.pieces) {
            hash.add(piece.x());
            hash.add(piece.v());
            if (const std::optional<RigidPose>& pose = piece.pose) {
                hash.add(pose->frame().matrix());
                hash.add(pose->velocity_at(Vec4::Zero()));
                hash.add(pose->spin);
            }
            hash.add(piece.solid->mesh.elements);
        }
    }
    return hash.value;
}

}  // namespace choron
