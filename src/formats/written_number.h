#pragma once

#include <string_view>

#include "base/error.h"

namespace choron {

/// How one table writes its numbers: with a decimal point or a decimal comma, and perhaps with the
/// other, or a space, between the thousands.
class NumberStyle {
public:
    /// Takes note of a number that can be read in only one way.
    void learn(std::string_view number);

    /// Throws if it is no number in this style, or if it could be two, as "1,234" can.
    double read(std::string_view number, std::string_view what, const Place& place) const;

private:
    int lead_of_points_ = 0;  ///< over commas, among the numbers that it has learnt from
};

}  // namespace choron
