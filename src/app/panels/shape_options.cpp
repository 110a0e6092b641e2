#include <fmt/format.h>

#include <cmath>

#include "app/panels/fields.h"
#include "app/panels/inspector.h"
#include "app/panels/widgets.h"
#include "geometry/regular_polytopes.h"
#include "scene/reading/table.h"

namespace choron {
namespace {

void edit_dimension(SceneEditor& editor, BodyId body, Dimension dimension, double size) {
    const std::string label = ui::capitalised(dimension.key);
    ui::row(label);
    const ui::NarrowFields narrow;
    const auto count = static_cast<int>(dimension.parts.size());
    const float width = ui::share_of_line(count);
    const bool is_factor = dimension.key == "scale";
    bool changed = false;
    for (auto& [value, axes] : dimension.parts) {
        if (&value != &dimension.parts.front().value) ImGui::SameLine();
        ImGui::SetNextItemWidth(width);
        const double step = std::pow(10.0, std::round(std::log10(is_factor ? value : size)) - 2.0);
        changed |= ui::number((count == 1 ? label : fmt::format("{} {}", label, axes)).c_str(),
                              value, {step, count > 2 || is_factor ? "%.4g" : "%.4g m", true});
        if (axes.size() == 1) ui::underline(ui::kAxisColours[std::string_view("xyzw").find(axes)]);
        if (count > 1) ui::tip(fmt::format("In {}, in metres", axes));
    }
    if (changed)
        editor.submit("shape", [=](Transaction& edit) { set_dimension(edit, body, dimension); });
}

void set_shape_key(SceneEditor& editor, BodyId body, const std::string& key,
                   const std::string& value) {
    editor.submit("shape", [=](Transaction& edit) {
        if (key == "elements") set_body_key(edit, body, "shape.cells", std::nullopt);
        set_body_key(edit, body, "shape." + key, value);
    });
}

/// The keys that are no lengths.
void edit_counts(SceneEditor& editor, const BuiltBody& built) {
    const BodyId body = built.entry.id;
    const Table shape = Table::parse("shape = " + built.shape, "").require("shape").table();
    const std::string type = lowercase(shape.require("type").text());
    if (type == "polytope") {
        Regular kind = Regular::k8Cell;
        shape.read_choice("name", kind, kRegularNames);
        if (ui::enum_row("Polytope", kind, kRegularNames))
            set_shape_key(editor, body, "name",
                          fmt::format("\"{}\"", name_of(kind, kRegularNames)));
    }
    if (type != "duoprism") return;
    const std::optional<Value> given = shape.find("sides");
    Vec2 sides = given ? given->vector<2>() : Vec2(6.0, 6.0);
    ui::row("Sides");
    for (const int i : {0, 1}) {
        if (i > 0) ImGui::SameLine();
        ImGui::SetNextItemWidth(ui::share_of_line(2 - i));
        if (ui::number(i == 0 ? "Sides xy" : "Sides zw", sides[i], {0.05, "%.0f", true}))
            set_shape_key(editor, body, "sides", toml_list(Vec2(sides.array().round())));
    }
}

bool edit_detail(double& elements) {
    return ui::slider_row("Detail", elements, {24.0, 200'000.0, "%.0f elements", true, true},
                          "About how many pentachora it is simulated with. More bend and cut more "
                          "finely, and are slower.");
}

void edit_lift(Lift& lift) {
    ui::enum_row("If it is 3D", lift.kind, Lift::kKindNames);
    ui::tip("How it gets its fourth dimension");
    if (lift.kind == Lift::Kind::kInflate) {
        ui::slider_row("Fullness", lift.fullness, {0.2, 3.0, "%.2f", false, true},
                       "At 1, a 3D ball becomes a 4D one");
    } else if (lift.kind == Lift::Kind::kRevolve) {
        ui::slider_row(
            "Radius", lift.radius, {0.0, 2.0, "%.2f m", false, true},
            "From the model's middle to the plane that it goes round. At 0 one half is spun.");
    } else {
        double depth = lift.depth.value_or(0.0);
        if (ui::slider_row("Depth", depth,
                           {0.0, 3.0, depth == 0.0 ? "%.2f m: to suit" : "%.2f m", false, true},
                           "Along w"))
            lift.depth = depth < 0.01 ? std::nullopt : std::optional(depth);
        ui::slider_row("Taper", lift.taper, {0.1, 10.0, "%.2f", true, true},
                       "Its size at the far end in w, over that at the near one");
        ui::slider_row("Twist", lift.twist, {-180.0, 180.0, "%.0f°", false, true},
                       "About its upright axis, from one end in w to the other");
    }
}

void edit_import(SceneEditor& editor, BodyId body, const ImportOptions& before) {
    ImportOptions options = before;
    if (double elements = options.elements.value_or(kUsualBudget); edit_detail(elements))
        options.elements = static_cast<int>(std::lround(elements));
    edit_lift(options.lift);
    ui::check("Z is up", options.has_z_up, "As in most STL and CAD files");
    if (options != before)
        editor.submit("shape", [=](Transaction& edit) { set_import_options(edit, body, options); });
}

}  // namespace

void draw_shape_options(SceneEditor& editor, const BuiltBody& built) {
    const ShapeSpec& shape = built.spec.shape;
    const BodyId body = built.entry.id;
    for (const Dimension& dimension : shape.dimensions)
        edit_dimension(editor, body, dimension, built.body.rest_box.size().maxCoeff());
    if (shape.import) return edit_import(editor, body, *shape.import);
    if (shape.is_half_space) return;
    if (built.shape.size() < 1000) edit_counts(editor, built);  // a long one is a list of points
    if (double elements = shape.elements; edit_detail(elements))
        set_shape_key(editor, body, "elements", std::to_string(std::lround(elements)));
}

}  // namespace choron
