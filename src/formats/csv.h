#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace choron {

struct CsvColumn {
    std::string_view name;
    std::string_view unit;  ///< a heading may give another prefix, as in "Depth (mm)"
    bool is_required;
};

struct CsvRow {
    int line;
    std::vector<std::optional<double>> cells;  ///< for the columns that were asked for
};

/// Reads columns of numbers as spreadsheets save them. The heading is the first row that names all
/// the required ones, and a row of units may follow it. What is above it, other columns, empty rows
/// and `#` comments are passed over.
std::vector<CsvRow> parse_csv(std::string_view text, const std::string& file,
                              std::span<const CsvColumn> columns);

}  // namespace choron
