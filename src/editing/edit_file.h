#pragma once

#include "editing/original.h"
#include "editing/plan.h"

namespace choron {

/// A plan as a TOML file gives it.
struct EditFile {
    /// The file names points by where they are, so it is read against the motion.
    static EditFile parse(std::string_view text, const std::string& file, const Original& original);

    EditPlan plan;
    std::vector<Place> places;  ///< of the handles
};

}  // namespace choron
