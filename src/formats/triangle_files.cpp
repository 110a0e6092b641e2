#include "formats/triangle_files.h"

#include <fmt/core.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <set>

#include "base/files.h"
#include "base/text.h"

namespace choron {
namespace {

constexpr std::string_view kCaption = "A 3D slice made by Choron";

std::string format_obj(const TriangleMesh& mesh) {
    std::string text = fmt::format("# {}\n", kCaption);
    for (const Vec3& v : mesh.vertices) text += fmt::format("v {} {} {}\n", v.x(), v.y(), v.z());
    for (const auto [a, b, c] : mesh.triangles) {
        text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    }
    return text;
}

std::string format_ply(const TriangleMesh& mesh) {
    std::string text = fmt::format(
        "ply\nformat ascii 1.0\ncomment {}\n"
        "element vertex {}\nproperty double x\nproperty double y\nproperty double z\n"
        "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
        kCaption, mesh.vertices.size(), mesh.triangles.size());
    for (const Vec3& v : mesh.vertices) text += fmt::format("{} {} {}\n", v.x(), v.y(), v.z());
    for (const auto [a, b, c] : mesh.triangles) text += fmt::format("3 {} {} {}\n", a, b, c);
    return text;
}

/// STL has no indices, so readers join equal corners, and would pinch the surface where two
/// vertices round to one. Here each gets a place of its own, on a grid that floats hold exactly.
TriangleMesh kept_apart_as_floats(TriangleMesh mesh) {
    double largest = std::numeric_limits<float>::min();
    for (const Vec3& v : mesh.vertices) largest = std::max(largest, v.cwiseAbs().maxCoeff());
    const double spacing = std::ldexp(1.0, std::ilogb(largest) - 22);

    std::set<std::array<double, 3>> taken;
    for (Vec3& v : mesh.vertices) {
        Vec3 place = (v / spacing).array().round() + 0.0;
        for (int tries = 0; !taken.insert({place[0], place[1], place[2]}).second; ++tries)
            place[tries % 3] += 1.0;
        v = spacing * place;
    }
    return mesh;
}

std::string format_stl(const TriangleMesh& exact) {
    static_assert(std::endian::native == std::endian::little);
    const TriangleMesh mesh = kept_apart_as_floats(exact);
    std::string bytes = fmt::format("{:80}", kCaption);
    const auto put = [&](auto number) {
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    };
    put(static_cast<std::uint32_t>(mesh.triangles.size()));
    for (const auto [i, j, k] : mesh.triangles) {
        const Vec3& a = mesh.vertices[i];
        const Vec3& b = mesh.vertices[j];
        const Vec3& c = mesh.vertices[k];
        for (const Vec3& v : {(b - a).cross(c - a).normalized(), a, b, c}) {
            for (const double coordinate : v) put(static_cast<float>(coordinate));
        }
        put(std::uint16_t{0});
    }
    return bytes;
}

}  // namespace

std::string format_triangles(const TriangleMesh& mesh, const std::filesystem::path& name) {
    constexpr std::array kFormats{format_obj, format_stl, format_ply};
    const auto index = find_name(ending_of(name), kTriangleFileEndings);
    if (!index) throw Error({name.string()}, "a slice's name must end in .obj, .stl or .ply");
    return kFormats[*index](mesh);
}

}  // namespace choron
