#include "document/edits.h"
#include "scene/reading/shape_reader.h"
#include "scene/stance.h"

namespace choron {
namespace {

/// Those that have their defaults are left out.
Keys import_keys(const ImportOptions& options) {
    Keys keys;
    const auto add = [&](const char* key, auto value) {
        keys.emplace_back(key, fmt::to_string(value));
    };
    if (options.size) add("size", *options.size);
    if (!options.size && options.scale != 1.0) add("scale", options.scale);
    if (options.elements) add("elements", *options.elements);
    if (options.has_z_up) add("up", R"("z")");
    if (options.merges) add("merge", true);

    const Lift& lift = options.lift;
    if (lift.layers) add("layers", *lift.layers);
    if (lift.kind == Lift::Kind::kInflate) add("inflate", lift.fullness);
    if (lift.kind == Lift::Kind::kRevolve) add("revolve", lift.radius);
    if (lift.kind != Lift::Kind::kExtrude) return keys;
    if (lift.depth) add("extrude", *lift.depth);
    if (lift.taper != 1.0) add("taper", lift.taper);
    if (lift.twist != 0.0) add("twist", lift.twist);
    return keys;
}

}  // namespace

std::shared_ptr<const BuiltBody> known_shape(std::string text, ShapeSpec shape) {
    return std::make_shared<BuiltBody>(BuiltBody{
        .entry = {TableText("")}, .shape = std::move(text), .spec = {.shape = std::move(shape)}});
}

BodyId add_model(Transaction& edit, const std::filesystem::path& file, ImportOptions options) {
    const std::string path = toml_path(std::filesystem::absolute(file).string());
    ShapeSpec shape = imported_shape(file, options);
    if (!options.elements && shape.budget == 0 && shape.elements > 2.0 * kUsualBudget) {
        options.elements = kUsualBudget;
        shape = imported_shape(file, options);
    }
    Keys keys = import_keys(options);
    keys.insert(keys.begin(), {{"type", R"("file")"}, {"path", path}});
    const auto [rotation, position, young] = stance_of(shape);
    edit.built();  // now, since a build forgets the shapes that it has not used
    edit.know(known_shape(as_inline_table(keys), std::move(shape)));
    const BodyId model = add_body(
        edit,
        as_lines({{"name", toml_string(file.stem().string())},
                  {"shape", as_inline_table(keys)},
                  {"material",
                   as_inline_table({{"young", fmt::to_string(tidied(young, 1e4 * young))}})}}));
    move_bodies(edit, {model}, {rotation, position});
    return model;
}

// It keeps its foot where it was, since an option may change which way is up.
void set_import_options(Transaction& edit, BodyId body, const ImportOptions& options) {
    const auto before = edit.built();
    change_keys(edit.text.body(body).table, "shape.",
                import_keys(before->built(body).spec.shape.import.value_or(ImportOptions())),
                import_keys(options));
    const Box old_bounds = bounds_of(before->body(body));
    const Box bounds = bounds_of(edit.built()->body(body));
    Vec4 shift = old_bounds.centre() - bounds.centre();
    shift.y() = old_bounds.min.y() - bounds.min.y();
    move_bodies(edit, {body}, {.position = shift});
}

}  // namespace choron
