// TetGen's .node and .ele files, and Vega's .veg, which holds or includes the same two tables.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/text.h"
#include "formats/model_file.h"
#include "formats/numbers.h"

namespace choron {
namespace {

/// Each of these starts on its table's first line.
class TetGenTables {
public:
    void read_nodes(Lines& lines) {
        const long long count = lines.count("the number of vertices");
        if (lines.has_word() && lines.integer("the dimension") != 3)
            throw lines.error("only a mesh of dimension 3 can be read");
        for (long long i = 0; i < count; ++i) {
            lines.next_row("vertices", i, count);
            numbers_.add(lines.integer("a vertex's number"), lines);
            model.vertices.push_back(Numbers{lines}.point());
        }
    }

    void read_elements(Lines& lines, bool has_cubes = false) {
        const long long count = lines.count("the number of elements");
        const long long size =
            lines.has_word() ? lines.count("an element's number of vertices") : 4;
        if (has_cubes ? size != 8 : size != 4 && size != 10) {
            throw lines.error(fmt::format("expected elements of {} vertices, not {}",
                                          has_cubes ? "8" : "4 or 10", size));
        }
        std::vector<int> nodes(size);
        for (long long i = 0; i < count; ++i) {
            lines.next_row("elements", i, count);
            lines.integer("an element's number");
            for (int& node : nodes)
                node = numbers_.index_of(lines.integer("a vertex index"), lines);
            model.add_cell(3, has_cubes ? 8 : 4, nodes, lines.place());
        }
    }

    ModelFile model;

private:
    VertexNumbers numbers_;
};

/// Calls `read` on a file's table, which may have a title above it.
template <class Read>
void read_table_file(const std::filesystem::path& path, const Read& read) {
    const std::string text = read_file(path);
    Lines lines(text, path.string());
    for (int titles = 0; lines.next() && titles < 3; ++titles) {
        if (!is_letter(lines.peek()[0])) break;
    }
    read(lines);
}

/// Calls `read` on the table that follows, or that is in the file which is included there.
template <class Read>
void read_vega_table(Lines& lines, const Read& read) {
    lines.next();
    if (lowercase(lines.peek()) != "*include") return read(lines);
    lines.word();
    read_table_file(std::filesystem::path(lines.place().file).parent_path() / lines.word(), read);
}

}  // namespace

ModelFile read_tetgen(const std::filesystem::path& path) {
    const auto half = [&](const char* lower, const char* upper) {
        if (ending_of(path) == lower) return path;
        std::filesystem::path other = path;
        for (const char* ending : {upper, lower}) {
            std::error_code absent;
            if (std::filesystem::exists(other.replace_extension(ending), absent)) return other;
        }
        throw Error({path.string()}, fmt::format("a TetGen mesh is two files, and {} is missing",
                                                 other.filename().string()));
    };
    TetGenTables tables;
    read_table_file(half(".node", ".NODE"), [&](Lines& lines) { tables.read_nodes(lines); });
    read_table_file(half(".ele", ".ELE"), [&](Lines& lines) { tables.read_elements(lines); });
    return std::move(tables.model);
}

ModelFile read_vega(Lines lines) {
    TetGenTables tables;
    lines.has_commas = true;
    while (lines.next()) {
        const std::string word = lines.keyword();
        if (word == "*vertices")
            read_vega_table(lines, [&](Lines& own) { tables.read_nodes(own); });
        if (word != "*elements") continue;
        if (!lines.has_word()) lines.next();
        const bool has_cubes = lines.keyword() == "cubic";
        read_vega_table(lines, [&](Lines& own) { tables.read_elements(own, has_cubes); });
        return std::move(tables.model);
    }
    if (!tables.model.vertices.empty()) throw lines.error("the file is cut off before *ELEMENTS");
    throw Error({lines.place().file, 1}, "no line says *VERTICES, so this is not a Vega file");
}

}  // namespace choron
