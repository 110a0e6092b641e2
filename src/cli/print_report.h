#pragma once

#include "scene/report.h"

namespace choron::cli {

/// Writes the report to standard output, as one JSON object or as a short table.
void print_report(const Report& report, bool json);

}  // namespace choron::cli
