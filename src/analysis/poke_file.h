#pragma once

#include <string>
#include <string_view>

#include "analysis/poke.h"

namespace choron {

std::string poke_csv(const std::vector<PokeCurve>& curves);

/// What is known of the sample from elsewhere, for a file that does not give its size.
struct SampleHint {
    std::optional<double> radius;
    std::optional<double> height;
};

/// One curve for each ball and sample. Rows from before the ball touches are left out.
std::vector<PokeCurve> parse_pokes(std::string_view text, const std::string& file,
                                   const SampleHint& hint = {});

}  // namespace choron
