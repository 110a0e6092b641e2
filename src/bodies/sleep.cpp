#include "bodies/sleep.h"

#include <set>

namespace choron {

void wake(Piece& piece) {
    piece.cache.still_steps = 0;
    piece.cache.is_asleep = false;
}

void wake(Body& body) {
    for (Piece& piece : body.pieces) wake(piece);
}

void wake_all(State& state) {
    for (Body& body : state.bodies) wake(body);
}

void release_contacts(State& state, const std::function<bool(ColliderId)>& is_going) {
    std::set<ColliderId> released;
    for (Body& body : state.bodies) {
        for (Piece& piece : body.pieces) {
            const ColliderId own{body.id, piece.id};
            const bool goes = is_going(own);
            std::erase_if(piece.cache.contacts, [&](const CachedContact& contact) {
                if (!goes && !is_going(contact.other)) return false;
                released.insert({own, contact.other});
                return true;
            });
        }
    }
    for (Body& body : state.bodies) {
        if (body.kind == Kind::kStatic) continue;  // it would wake all else that lies on it
        for (Piece& piece : body.pieces) {
            if (released.contains({body.id, piece.id})) wake(piece);
        }
    }
}

void release_contacts(State& state, BodyId going) {
    release_contacts(state, [&](ColliderId id) { return id.body == going; });
}

}  // namespace choron
