#pragma once

#include <memory>
#include <optional>

#include "app/background_task.h"
#include "app/messages.h"
#include "app/sessions/session.h"

namespace choron {

/// Finds the modes of the selected body's largest piece, and plays one in the world's place.
class ModesPanel {
public:
    /// Returns the picture of the mode that is playing, if one is.
    std::shared_ptr<const Snapshot> draw(Session& session, BodyId selected, const Display& display,
                                         Messages& messages);

    bool is_busy() const { return work_.is_busy(); }

private:
    void list_modes(Session& session, const Basis& basis);

    BackgroundTask<std::shared_ptr<const Basis>> work_;
    std::shared_ptr<const Basis> basis_;
    std::optional<int> playing_;
    double amplitude_ = 0.15;  ///< as a part of the piece's size
};

}  // namespace choron
