#include "formats/csv.h"

#include <csv.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "formats/written_number.h"

namespace choron {
namespace {

/// A spreadsheet's errors, such as #DIV/0! and #N/A, also start with a hash.
bool is_comment(std::string_view first_cell) {
    const bool is_error =
        first_cell == "#N/A" || first_cell.ends_with('!') || first_cell.ends_with('?');
    return first_cell.starts_with('#') &&
           (!is_error || first_cell.find(' ') != std::string_view::npos);
}

constexpr std::size_t kLargestCsv = 8 << 20;

struct Record {
    int line;
    std::vector<std::string> cells;
};

/// Those that hold something.
std::vector<Record> split_records(std::string_view text, char separator) {
    struct Output {
        std::vector<Record> records;
        Record next{1, {}};
        int line = 1;
    } output;
    const auto on_cell = [](void* bytes, std::size_t size, void* data) {
        Output& out = *static_cast<Output*>(data);
        if (out.next.cells.empty()) out.next.line = out.line;
        out.next.cells.emplace_back(std::string_view(static_cast<const char*>(bytes), size));
    };
    const auto on_end = [](int /*last*/, void* data) {
        Output& out = *static_cast<Output*>(data);
        Record record = std::exchange(out.next, {});
        if (std::ranges::all_of(record.cells, &std::string::empty) || is_comment(record.cells[0]))
            return;
        out.records.push_back(std::move(record));
    };

    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
    for (; !text.empty(); ++output.line) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
        const std::size_t size = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
        csv_parse(&parser, text.data(), size, on_cell, on_end, &output);
        text.remove_prefix(size);
    }
    csv_fini(&parser, on_cell, on_end, &output);
    csv_free(&parser);
    return std::move(output.records);
}

/// Only its letters and digits, in lower case.
std::string bare_name(std::string_view name) {
    std::string bare = lowercase(name);
    std::erase_if(bare, [](char c) { return !is_letter(c) && !is_digit(c); });
    return bare;
}

/// Where a column is, and what its numbers are to be multiplied by.
struct Heading {
    std::size_t place;
    double scale;
};

/// The unit that follows a column's name, as in "Depth (mm)" or "depth_mm". Empty if this cell does
/// not name that column.
std::optional<std::string> unit_after(const CsvColumn& column, std::string_view cell) {
    if (bare_name(cell.substr(0, cell.find_first_of("([/"))) != bare_name(column.name)) {
        const std::size_t last = cell.find_last_of("_ ");
        const bool ends_in_unit = last != std::string_view::npos && cell.size() - last <= 4 &&
                                  bare_name(cell).ends_with(lowercase(column.unit));
        if (!ends_in_unit || bare_name(cell.substr(0, last)) != bare_name(column.name))
            return std::nullopt;
        return std::string(cell.substr(last + 1));
    }
    std::string unit(cell.substr(std::min(cell.size(), cell.find_first_of("([/"))));
    std::erase_if(unit, [](char letter) {
        return std::string_view("([/]) \t\r\n").find(letter) != std::string_view::npos;
    });
    return unit;
}

double scale_of(const CsvColumn& column, const std::string& unit, const Place& place) {
    constexpr std::array<std::pair<std::string_view, double>, 4> kPrefixes{
        {{"", 1.0}, {"c", 1e-2}, {"m", 1e-3}, {"k", 1e3}}};
    if (unit.empty()) return 1.0;
    for (const auto& [prefix, scale] : kPrefixes) {
        // "MM" is surely millimetres, but "MN" may well be meganewtons.
        if (lowercase(unit) == std::string(prefix) + lowercase(column.unit) && unit != "MN")
            return scale;
    }
    throw Error(place, fmt::format("{0} is in {1}, but must be in {2}, c{2}, m{2} or k{2}",
                                   column.name, quoted_word(unit), column.unit));
}

class CsvReader {
public:
    CsvReader(std::string file, std::span<const CsvColumn> columns)
        : file_(std::move(file)), columns_(columns) {}

    bool is_heading(const Record& record) const {
        return std::ranges::all_of(columns_, [&](const CsvColumn& column) {
            return !column.is_required || std::ranges::any_of(record.cells, [&](const auto& cell) {
                return unit_after(column, cell).has_value();
            });
        });
    }

    /// The first record is the heading.
    std::vector<CsvRow> read(std::span<const Record> records) {
        for (const CsvColumn& column : columns_) headings_.push_back(find(column, records[0]));
        const std::span<const Record> body =
            records.subspan(records.size() > 1 && take_units(records[1]) ? 2 : 1);
        for (const Record& record : body) {
            for (std::size_t i = 0; i < columns_.size(); ++i) style_.learn(cell_of(record, i));
        }
        std::vector<CsvRow> rows;
        for (const Record& record : body) {
            if (record.cells == records[0].cells) continue;
            const auto extra = record.cells | std::views::drop(records[0].cells.size());
            if (!std::ranges::all_of(extra, &std::string::empty)) {
                throw Error({file_, record.line},
                            "this row has more cells than the heading; a number with a comma in it "
                            "needs quotes");
            }
            CsvRow& row = rows.emplace_back(CsvRow{record.line, {}});
            for (std::size_t i = 0; i < columns_.size(); ++i)
                row.cells.push_back(number_of(record, i));
        }
        return rows;
    }

private:
    std::optional<Heading> find(const CsvColumn& column, const Record& heading) const {
        const Place place{file_, heading.line};
        std::optional<Heading> found;
        for (std::size_t i = 0; i < heading.cells.size(); ++i) {
            const auto unit = unit_after(column, heading.cells[i]);
            if (!unit) continue;
            if (found) throw Error(place, fmt::format("two columns are called {}", column.name));
            found = {i, scale_of(column, *unit, place)};
        }
        return found;
    }

    /// If it is a row of units, such as "mm" and "[N]", they are taken as if they stood in the
    /// heading.
    bool take_units(const Record& record) {
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            if (std::ranges::any_of(cell_of(record, i), is_digit)) return false;
        }
        for (std::size_t i = 0; i < columns_.size(); ++i) {
            const std::string unit =
                unit_after(columns_[i], fmt::format("{}({})", columns_[i].name, cell_of(record, i)))
                    .value_or("");
            if (std::optional<Heading>& heading = headings_[i]; heading && !unit.empty())
                heading->scale = scale_of(columns_[i], unit, {file_, record.line});
        }
        return true;
    }

    std::string_view cell_of(const Record& record, std::size_t column) const {
        const std::optional<Heading>& heading = headings_[column];
        if (!heading || heading->place >= record.cells.size()) return {};
        return record.cells[heading->place];
    }

    std::optional<double> number_of(const Record& record, std::size_t i) const {
        const Place place{file_, record.line};
        const std::string_view cell = cell_of(record, i);
        const std::optional<Heading>& heading = headings_[i];
        if (heading && !cell.empty())
            return heading->scale * style_.read(cell, columns_[i].name, place);
        if (columns_[i].is_required)
            throw Error(place, fmt::format("this row has no {}", columns_[i].name));
        return std::nullopt;
    }

    std::string file_;
    std::span<const CsvColumn> columns_;
    std::vector<std::optional<Heading>> headings_;
    NumberStyle style_;
};

}  // namespace

std::vector<CsvRow> parse_csv(std::string_view text, const std::string& file,
                              std::span<const CsvColumn> columns) {
    if (text.size() > kLargestCsv) throw Error({file}, "the table is larger than 8 MiB");
    CsvReader reader(file, columns);
    for (const char separator : {',', ';', '\t', '|'}) {
        const std::vector<Record> records = split_records(without_byte_order_mark(text), separator);
        const auto heading = std::ranges::find_if(
            records, [&](const Record& record) { return reader.is_heading(record); });
        if (heading != records.end() && text.find('\0') == std::string_view::npos)
            return reader.read({heading, records.end()});
    }
    std::vector<std::string_view> names;
    for (const CsvColumn& column : columns) {
        if (column.is_required) names.push_back(column.name);
    }
    throw Error({file, 1},
                fmt::format("no row names the columns {}; the file must be CSV, saved as UTF-8",
                            fmt::join(names, ", ")));
}

}  // namespace choron
