#include <fmt/core.h>

#include "base/files.h"
#include "base/input_guard.h"
#include "cli/commands.h"
#include "cli/source.h"
#include "formats/mesh_file.h"

namespace choron::cli {

void convert(const SceneArguments& arguments, const std::string& output) {
    const InputGuard inputs;
    require_writable(output);
    const BudgetedMesh solid = load_mesh(arguments.scene, load_options(arguments).import);
    write_file(output, format_mesh_file(solid, output));
    fmt::print("{}: volume {:.9g}, in {} pentachora of quality {:.2g} or better{}\n", output,
               volume(solid.mesh), solid.mesh.element_count(), worst_quality(solid.mesh),
               solid.needs_cage()
                   ? fmt::format(", to be embedded in a cage of about {}", solid.budget)
                   : "");
}

}  // namespace choron::cli
