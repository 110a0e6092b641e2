#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/files.h"
#include "base/timing.h"
#include "cli/bench.h"
#include "formats/mesh_file.h"
#include "geometry/shapes.h"
#include "scene/import.h"

namespace choron::cli {
namespace {

/// A bar of 3D cubes, with 600 tetrahedra for each unit of length.
std::string medit_bar(int length) {
    const SurfaceMesh bar = sheet_mesh(Vec3(length, 10, 10), {length, 10, 10});
    std::string text =
        fmt::format("MeshVersionFormatted 2\nDimension 3\nVertices {}\n", bar.vertex_count());
    const auto out = std::back_inserter(text);
    for (const auto x : bar.vertices.colwise())
        fmt::format_to(out, "{:.17e} {:.17e} {:.17e} 0\n", x[0], x[2], x[3]);
    fmt::format_to(out, "Tetrahedra {}\n", bar.element_count());
    for (const auto [a, b, c, d] : bar.elements)
        fmt::format_to(out, "{} {} {} {} 0\n", a + 1, b + 1, c + 1, d + 1);
    return text;
}

/// A bar of 4D cubes, with 1,200 pentachora for each.
std::string chmesh_bar(int length) {
    return format_mesh_file({box_mesh(Vec4(length, 5, 5, 1), {length, 5, 5, 2})}, "bar.chmesh");
}

/// A file against a tenth of it, for each element, so that the ratio is 1 if the cost is linear.
BenchCase large_against_small(const std::string& name, const std::string& ending,
                              std::string (*bar)(int), int length, const Lift& lift) {
    const TemporaryFile large("large" + ending);
    const TemporaryFile small("small" + ending);
    write_file(large.path, bar(10 * length));
    write_file(small.path, bar(length));
    const auto import = [&](const TemporaryFile& file, int times) {
        const Stopwatch stopwatch;
        for (int i = 0; i < times; ++i) import_mesh(file.path, {.lift = lift});
        return stopwatch.ms();
    };
    BenchCase result =
        compare(name, 5, [&] { return import(large, 1); }, [&] { return import(small, 10); });
    result.note = "300,000 elements, against 30,000 ten times";
    return result;
}

}  // namespace

std::vector<BenchCase> bench_import() {
    return {large_against_small("import/extrude", ".mesh", medit_bar, 50, {.layers = 1}),
            large_against_small("import/chmesh", ".chmesh", chmesh_bar, 25, {})};
}

}  // namespace choron::cli
