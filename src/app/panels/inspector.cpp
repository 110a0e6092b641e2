#include "app/panels/inspector.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/panels/fields.h"
#include "app/panels/widgets.h"

namespace choron {
namespace {

/// Often enough to follow, and seldom enough to be read.
constexpr double kReadoutMs = 150.0;

void set_key(SceneEditor& editor, BodyId body, const std::string& key,
             const std::optional<std::string>& value) {
    editor.submit(key, [=](Transaction& edit) { set_body_key(edit, body, key, value); });
}

void edit_kind(SceneEditor& editor, const Body& body) {
    Kind kind = body.kind;
    const bool changed = ui::enum_row("Kind", kind, kKindNames);
    ui::tip("A soft body bends, a rigid one keeps its shape, and a static one stays put.");
    if (!changed) return;
    editor.submit("kind", [id = body.id, kind](Transaction& edit) {
        set_body_key(edit, id, "kind", fmt::format("\"{}\"", name_of(kind, kKindNames)));
        if (kind != Kind::kSoft) set_body_key(edit, id, "stretch", std::nullopt);
        if (kind == Kind::kStatic) set_body_key(edit, id, "pin", std::nullopt);
    });
}

void edit_place(SceneEditor& editor, BodyId body, const BodySpec& spec) {
    const Bivector old = angles_of(spec);
    Vec4 position = spec.placement.position;
    Bivector angles = old.unaryExpr([](double angle) { return tidied(degrees(angle), 100.0); });
    const bool has_moved =
        ui::vector_row(spec.shape.saved ? "Shift" : "Position", position, 0.01, "In metres.");
    const bool has_turned = ui::planes_row("Turn", angles, 1.0, "°",
                                           "It is turned in YZ first, then XZ, XY, ZW, YW and XW.");
    if (!has_moved && !has_turned) return;
    editor.submit("place",
                  [body, position, turn = has_turned ? Bivector(radians(1.0) * angles) : old](
                      Transaction& edit) { place_body(edit, body, position, turn); });
}

void edit_motion(SceneEditor& editor, BodyId body, const BodySpec& spec) {
    if (Vec4 velocity = spec.velocity;
        ui::vector_row("Velocity", velocity, 0.02, "At the start, in m/s."))
        set_key(editor, body, "velocity", toml_list(velocity));
    if (Bivector spin = spec.spin;
        ui::planes_row("Spin", spin, 0.02, "", "At the start, in radians a second."))
        set_key(editor, body, "spin", toml_spin(spin));
}

void edit_surface(SceneEditor& editor, const Body& body, double usual_friction) {
    bool has_own = body.friction.has_value();
    double friction = body.friction.value_or(usual_friction);
    bool changed = ui::switch_row("Friction", has_own,
                                  "Coulomb's coefficient: its own, in place of the world's");
    ui::same_line_shared();
    if (ui::slider("Own friction", friction, {0.0, 2.0, has_own ? "%.2f" : "the world's, %.2f"}))
        changed = has_own = true;
    if (changed)
        set_key(editor, body.id, "friction",
                has_own ? std::optional(fmt::to_string(friction)) : std::nullopt);

    if (double bounce = body.bounciness();
        body.kind != Kind::kStatic &&
        ui::slider_row(
            "Bounce", bounce, {0.0, 1.0, "%.2f"},
            "Restitution: the part of its speed with which it leaves a hard blow. A body that "
            "is soft enough to be seen to squash bounces by itself."))
        set_key(editor, body.id, "restitution", fmt::to_string(bounce));
}

/// Those that are not lost beside `scale`, each with its name.
template <class Vector, class Name>
std::string parts_of(const Vector& values, double scale, const Name& name) {
    std::vector<std::string> words;
    for (int i = 0; i < values.size(); ++i) {
        if (std::abs(values[i]) > std::max(2e-3 * values.norm(), 1e-3 * scale))
            words.push_back(fmt::format("{} {:.3g}", name(i), values[i]));
    }
    return words.empty() ? "0" : fmt::to_string(fmt::join(words, ",  "));
}

void readout_row(const char* label, const std::string& words, std::string_view explanation) {
    ui::text(label);
    ui::tip(explanation);
    ImGui::SameLine(ui::em(5.6F));
    ui::paragraph(words);
}

}  // namespace

void draw_inspector(SceneEditor& editor, BodyId id) {
    const SetUp& set_up = editor.set_up();
    const BuiltBody* built = set_up.find(id);
    if (built == nullptr) return ui::paragraph("Select a body, or put one in with the Add tool.");
    const Body& body = set_up.body(id);

    ImGui::PushID(id);
    ui::row("Name");
    if (std::string name = body.name; ui::text_field("Body's name", name))
        editor.submit("name", [id, name](Transaction& edit) { rename_body(edit, id, name); });
    if (!body.is_half_space) edit_kind(editor, body);
    edit_place(editor, id, built->spec);
    if (built->spec.shape.saved) {
        ui::paragraph("It is kept as it was cut or bent, with its own motion.");
    } else {
        draw_shape_options(editor, *built);
        edit_motion(editor, id, built->spec);
    }
    edit_surface(editor, body, set_up.scene.start.settings.friction);
    ImGui::PopID();
}

void BodyReadout::draw(const std::shared_ptr<const State>& state, BodyId body) {
    const Body* own = state->find_body(body);
    if (own == nullptr || own->pieces.empty()) return;
    if (!work_.is_busy() && asked_ != std::pair(state, body) &&
        (asked_.second != body || since_asking_.ms() > kReadoutMs)) {
        asked_ = {state, body};
        since_asking_ = {};
        work_.start("", [state, own] { return measure(*own); });
    }
    if (auto measured = work_.take()) measures_ = std::move(measured);
    if (!measures_) return;

    const BodyMeasures& now = *measures_;
    const double size = own->rest_box.size().maxCoeff();
    ui::heading("Now");
    readout_row("Mass", fmt::format("{:.4g} kg", now.mass), "");
    readout_row(
        "Volume",
        fmt::format("{:.4g} {}", now.volume, own->pieces.front().solid->is_sheet() ? "m³" : "m⁴"),
        "A 4D body's is a length times a length times a length times a length.");
    readout_row(
        "Momentum",
        parts_of(now.momentum, now.mass * size, [](int i) { return "xyzw"[i]; }) + " kg m/s", "");
    readout_row("Angular",
                parts_of(now.angular_momentum, now.mass * size * size,
                         [](int i) { return ui::plane_label(static_cast<Plane>(i)); }) +
                    " kg m²/s",
                "Its angular momentum about its centre of mass, in each plane");
}

}  // namespace choron
