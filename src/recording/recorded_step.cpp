#include "recording/recorded_step.h"

#include <algorithm>

#include "bodies/sleep.h"

namespace choron {

// A scene's own grabs and strokes have negative ids.
State RecordedStep::unattended() const {
    State left = state;
    if (!is_checkpoint) wake_all(left);  // it no longer says what its sleepers rest on
    std::erase_if(left.grabs, [](const auto& entry) { return entry.first >= 0; });
    if (left.indenter && left.indenter->wait == Indenter::kUntilLetGo)
        left.indenter->is_leaving = true;
    for (Body& body : left.bodies) {
        for (Piece& piece : body.pieces)
            std::erase_if(piece.incisions, [](const auto& entry) { return entry.first > 0; });
    }
    for (State::Checkpoint& undo : left.history) undo.stroke = std::min(undo.stroke, kNoStroke);
    return left;
}

}  // namespace choron
