#include "formats/obj.h"

#include <fmt/core.h>

namespace choron {

std::string format_obj(const TriangleMesh& mesh) {
    std::string text = "# A 3D slice made by Choron\n";
    for (const Vec3& v : mesh.vertices) text += fmt::format("v {} {} {}\n", v.x(), v.y(), v.z());
    for (const auto [a, b, c] : mesh.triangles) {
        text += fmt::format("f {} {} {}\n", a + 1, b + 1, c + 1);
    }
    return text;
}

}  // namespace choron
