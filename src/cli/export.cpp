#include <utility>

#include "base/input_guard.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/source.h"
#include "formats/triangle_files.h"
#include "output/exports.h"
#include "output/file_sequence.h"

namespace choron::cli {
namespace {

/// A name that is not a mesh file's is a folder's, which is made if it is not there.
std::filesystem::path slices_name(const std::filesystem::path& output) {
    if (find_name(ending_of(output), kTriangleFileEndings)) return output;
    std::error_code code;
    if (output.has_extension() && !std::filesystem::is_directory(output, code))
        throw Error({output.string()},
                    "slices need a name that ends in .obj, .stl, .ply or .glb, or a folder");
    std::filesystem::create_directory(output, code);
    if (code) throw Error({output.string()}, "cannot make the folder: " + code.message());
    return output / "slice-%04d.obj";
}

}  // namespace

void export_data(const SceneArguments& arguments, const ViewArguments& view,
                 const ExportArguments& options) {
    const InputGuard inputs;
    const bool is_gltf = options.what == "slices" && ending_of(options.output) == ".glb";
    if (is_gltf && is_numbered(options.output))
        throw Error({options.output},
                    "one .glb holds all the steps, so its name takes no number; for a file each, "
                    "use .obj, .stl or .ply");
    ViewArguments wanted = view;
    wanted.follows_shots = view.follows_shots && is_gltf;
    auto [frames, steps, film, has_shots] = Source(arguments, wanted, kUsualSteps);
    steps.every = options.every;
    catch_interruptions();
    if (is_gltf) {
        finish(*(has_shots ? export_gltf(std::move(frames), film, kGltfFilmRate / options.every,
                                         options.output)
                           : export_gltf(std::move(frames), steps, options.output)),
               "slices");
    } else if (options.what == "slices") {
        finish(*export_slices(std::move(frames), steps, slices_name(options.output)), "slices");
    } else {
        const auto table = options.what == "vertices" ? export_vertices : export_totals;
        finish(*table(std::move(frames), steps, options.output), "steps");
    }
}

}  // namespace choron::cli
