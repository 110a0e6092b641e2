#include "formats/chmesh.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

#include "base/text.h"

namespace choron {
namespace {

constexpr int kChmeshVersion = 1;

void read_chmesh_version(Lines& lines) {
    while (lines.keyword() != "chmesh") {
        if (lines.next()) continue;
        throw Error({lines.place().file, 1},
                    R"(no line says "chmesh", so this is not a Choron mesh)");
    }
    if (const long long version = lines.integer("a version"); version != kChmeshVersion) {
        throw lines.error(fmt::format("the file has version {}, and this Choron reads version {}",
                                      version, kChmeshVersion));
    }
}

double read_setting(Lines& lines, std::string_view what, double most) {
    const double value = lines.real(what);
    if (value >= 0.0 && value <= most) return value;
    throw lines.error(fmt::format("{} must be from 0 to {}", what, most));
}

Points read_chmesh_vertices(Lines& lines) {
    const long long count = lines.count("the number of vertices");
    std::vector<Vec4> vertices;
    while (std::ssize(vertices) < count) {
        lines.next_row("vertices", std::ssize(vertices), count);
        for (double& x : vertices.emplace_back()) x = lines.real("a finite coordinate");
    }
    return to_points(vertices);
}

void read_pentachora(Lines& lines, SolidMesh& mesh) {
    const long long count = lines.count("the number of pentachora");
    for (long long i = 0; i < count; ++i) {
        lines.next_row("pentachora", i, count);
        for (int& vertex : mesh.elements.emplace_back())
            vertex = lines.checked_index(lines.integer("an index"), "vertex", mesh.vertex_count());
    }
}

}  // namespace

BudgetedMesh read_chmesh(Lines lines) {
    constexpr std::array<std::string_view, 5> kKeywords{"budget", "crease", "vertices",
                                                        "pentachora", "end"};
    read_chmesh_version(lines);
    BudgetedMesh solid;
    while (lines.next()) {
        const std::string word = lines.keyword();
        if (word == "end") return solid;
        if (word == "budget") {
            solid.budget = static_cast<int>(read_setting(lines, "the budget", kMaxElements));
        } else if (word == "crease") {
            solid.crease_angle = radians(read_setting(lines, "the crease angle", 180.0));
        } else if (word == "vertices") {
            if (solid.mesh.vertex_count() > 0) throw lines.error("the vertices are given twice");
            solid.mesh.vertices = read_chmesh_vertices(lines);
        } else if (word == "pentachora") {
            read_pentachora(lines, solid.mesh);
        } else if (!lines.unread().empty()) {
            throw lines.error(unknown_name("keyword", word, kKeywords));
        }
    }
    throw lines.error(R"(the file is cut off before "end")");
}

std::string format_chmesh(const BudgetedMesh& solid) {
    std::string text = fmt::format("chmesh {}\n", kChmeshVersion);
    const auto out = std::back_inserter(text);
    if (solid.budget > 0) fmt::format_to(out, "budget {}\n", solid.budget);
    fmt::format_to(out, "crease {:g}\nvertices {}\n", degrees(solid.crease_angle),
                   solid.mesh.vertex_count());
    for (const auto x : solid.mesh.vertices.colwise())
        fmt::format_to(out, "{} {} {} {}\n", x[0], x[1], x[2], x[3]);
    fmt::format_to(out, "pentachora {}\n", solid.mesh.element_count());
    for (const Pentachoron& element : solid.mesh.elements)
        fmt::format_to(out, "{}\n", fmt::join(element, " "));
    return text + "end\n";
}

}  // namespace choron
