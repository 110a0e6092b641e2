#include <algorithm>
#include <cmath>

#include "app/panels/thumbnail.h"
#include "app/panels/widgets.h"
#include "app/tools/tool.h"
#include "base/embedded.h"

namespace choron {

/// Scenes of one body each, named like "01-block.toml". A body's height there is that from which it
/// is dropped.
std::span<const EmbeddedFile> palette_files();

namespace {

constexpr std::string_view kModelTile = "mesh file";

/// Bodies are put down on a grid of this many metres.
constexpr double kPaletteGrid = 0.05;

/// Puts a body of the palette where the picture is clicked.
class AddTool final : public Tool {
public:
    using Tool::Tool;

    std::string_view hint() const override {
        return work_.is_busy()
                   ? "Making it..."
                   : "Click to put it down in this slice, on the floor or on another body";
    }

    void choose() override {
        if (!sample_ && !work_.is_busy()) choose_tile(0);
    }

    bool press(const Aim& /*aim*/) override { return false; }
    void click_background(const Aim& aim) override { clicks_.push_back(site_under(aim)); }
    void cancel() override { clicks_.clear(); }
    bool is_busy() const override { return work_.is_busy() || wanted_; }

    void update(double /*seconds*/) override {
        if (auto made = work_.take()) sample_ = std::move(*made);
        if (wanted_ && !work_.is_busy()) work_.start("", std::exchange(wanted_, nullptr));
        if (work_.is_busy()) return;
        for (const Site& site : std::exchange(clicks_, {})) {
            if (sample_) put_down(sample_->bodies.front(), site);
        }
    }

    ToolPreview preview(const std::optional<Aim>& aim) const override {
        if (!aim || !sample_) return {};
        auto ghost = std::make_shared<Snapshot>(take_snapshot(sample_->scene.start));
        const Vec4 shift = shift_to(site_under(*aim), *sample_->bodies.front());
        for (Snapshot::Piece& piece : ghost->pieces) piece.positions.colwise() += shift;
        return {.ghost = std::move(ghost)};
    }

    float settings_width() const override { return 51.0F; }

    void draw_settings() override {
        const std::vector<std::string_view> stems = stems_of(palette_files());
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ui::em(0.15F), ui::em(0.15F)});
        for (std::size_t i = 0; i < stems.size(); ++i) {
            const std::string name(stems[i].substr(stems[i].find('-') + 1));
            if (tile(name, stems[i], tile_ == i)) choose_tile(i);
        }
        if (tile(std::string(kModelTile), "mesh-file", tile_ == stems.size())) choose_model();
        ImGui::PopStyleVar();
    }

private:
    struct Site {
        Vec4 point;
        bool is_upright;  ///< up lies in the slice, so a body that is set down stays in it
    };

    bool tile(const std::string& name, std::string_view picture, bool is_chosen) {
        const ImVec2 size(ui::em(4.3F), ui::em(3.9F));
        const bool is_clicked = ImGui::InvisibleButton(name.c_str(), size);
        ui::mark("palette " + name);
        const ImVec2 corner = ImGui::GetItemRectMin();
        const ImVec2 foot(corner.x + size.x, corner.y + ui::em(2.9F));
        thumbnails_.draw(std::string(picture), corner, foot, is_chosen);
        const float small = ui::em(0.8F);
        const float width = 0.8F * ImGui::CalcTextSize(name.c_str()).x;
        ImGui::GetWindowDrawList()->AddText(
            nullptr, small, {corner.x + (size.x - width) / 2.0F, foot.y + ui::em(0.1F)},
            ImGui::GetColorU32(ImGuiCol_Text), name.c_str());
        if (name != kModelTile) ui::same_line_if_room(size.x, ui::em(0.15F));
        return is_clicked;
    }

    void want(std::size_t tile, std::function<std::shared_ptr<const SetUp>()> make) {
        tile_ = tile;
        sample_.reset();
        work_.cancel();
        wanted_ = std::move(make);
    }

    void choose_tile(std::size_t index) {
        want(index, [file = palette_files()[index]] {
            return Document(file.bytes, std::string(file.name)).set_up();
        });
    }

    void choose_model() {
        context().files.ask_for_file(
            {FileRequest::Purpose::kModel, [this](const std::filesystem::path& file) {
                 want(palette_files().size(), [file, options = context().files.import] {
                     return Document::open(file.string(), {.import = options}).set_up();
                 });
             }});
    }

    Site site_under(const Aim& aim) const {
        const Vec4 target = aim.pane.frame * in_slice(aim.pane.camera.target);
        const std::optional<Pick> hit = pick_under(aim);
        const std::optional<double>& floor = state().settings.floor;
        const std::optional<Vec4> on_floor = floor ? aim.at_height(*floor) : std::nullopt;
        Vec4 point = hit ? hit->position : on_floor.value_or(aim.at_depth_of(target));
        const Vec4 normal = aim.pane.frame.rotation.col(3);
        for (const int axis : {0, 2, 3}) {
            if (std::abs(normal[axis]) < 1e-9)
                point[axis] = kPaletteGrid * std::round(point[axis] / kPaletteGrid);
        }
        return {point, std::abs(normal.y()) < 0.1 && (hit || on_floor)};
    }

    static double drop_height(const BuiltBody& sample) {
        return sample.spec.shape.import ? 0.0 : sample.spec.placement.position.y();
    }

    static Vec4 shift_to(const Site& site, const BuiltBody& sample) {
        const Box bounds = bounds_of(sample.body);
        Vec4 shift = site.point -
                     (sample.spec.shape.import ? bounds.centre() : sample.spec.placement.position);
        if (site.is_upright) shift.y() = site.point.y() - bounds.min.y() + drop_height(sample);
        return shift;
    }

    void put_down(const std::shared_ptr<const BuiltBody>& sample, const Site& site) const {
        context().editor.submit("add", [sample, site](Transaction& edit, const State& world) {
            const TableText& table = sample->entry.table;
            std::string lines;
            for (const std::string& key : table.keys(""))
                lines += as_lines({{key, table.value(key).value_or("")}});
            edit.know(known_shape(sample->shape, sample->spec.shape));
            const BodyId body = add_body(edit, lines);
            move_bodies(edit, {body}, {.position = shift_to(site, *sample)});
            if (site.is_upright && drop_height(*sample) == 0.0) set_down(edit, {body}, world);
        });
    }

    std::size_t tile_ = 0;
    std::shared_ptr<const SetUp> sample_;
    std::function<std::shared_ptr<const SetUp>()> wanted_;
    std::vector<Site> clicks_;  ///< they wait until the sample is made
    Thumbnails thumbnails_;
    BackgroundTask<std::shared_ptr<const SetUp>> work_;
};

}  // namespace

std::unique_ptr<Tool> make_add_tool(const ToolContext& context) {
    return std::make_unique<AddTool>(context);
}

}  // namespace choron
